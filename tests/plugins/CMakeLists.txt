# Each source is a plugin of its own: tests/plugins/NAME.cpp becomes build/tests/plugins/NAME.so.
file(GLOB sources CONFIGURE_DEPENDS *.c *.cpp)
foreach(source IN LISTS sources)
  get_filename_component(name "${source}" NAME_WE)
  runabout_add_plugin(${name}_plugin "${source}")
  set_target_properties(${name}_plugin PROPERTIES OUTPUT_NAME ${name})
  target_compile_options(${name}_plugin PRIVATE -O0)
  add_dependencies(tests ${name}_plugin)
endforeach()
