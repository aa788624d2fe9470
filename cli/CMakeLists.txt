find_package(CLI11 REQUIRED)
find_package(tomlplusplus REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(runabout ${sources})
target_include_directories(runabout PRIVATE .)
target_compile_definitions(runabout PRIVATE RUNABOUT_VERSION="${PROJECT_VERSION}")
target_link_libraries(runabout PRIVATE runabout_run CLI11::CLI11 tomlplusplus::tomlplusplus)
