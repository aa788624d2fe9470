# The SDK's part of an installation. The build tree gets the same layout, so that both are found the same way.
include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_DATADIR}/cmake/runabout")
set(built_package "${PROJECT_BINARY_DIR}/share/cmake/runabout")

file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/include" "${PROJECT_BINARY_DIR}/include" SYMBOLIC)
install(DIRECTORY include/runabout TYPE INCLUDE)

set_target_properties(runabout_sdk PROPERTIES EXPORT_NAME sdk)
install(TARGETS runabout_sdk EXPORT runabout-targets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(EXPORT runabout-targets NAMESPACE runabout:: DESTINATION "${package_dir}")
export(EXPORT runabout-targets NAMESPACE runabout:: FILE "${built_package}/runabout-targets.cmake")

foreach(file runabout-config.cmake RunaboutPlugin.cmake plugin.map)
  configure_file(cmake/${file} "${built_package}/${file}" COPYONLY)
  install(FILES cmake/${file} DESTINATION "${package_dir}")
endforeach()
write_basic_package_version_file("${built_package}/runabout-config-version.cmake"
                                 COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(FILES "${built_package}/runabout-config-version.cmake" DESTINATION "${package_dir}")

file(RELATIVE_PATH include_from_pkgconfig "${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig"
     "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(cmake/runabout.pc.in "${PROJECT_BINARY_DIR}/share/pkgconfig/runabout.pc" @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/share/pkgconfig/runabout.pc" DESTINATION "${CMAKE_INSTALL_DATADIR}/pkgconfig")
