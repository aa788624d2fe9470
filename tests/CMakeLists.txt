add_custom_target(tests)
add_custom_target(benchmarks)

add_subdirectory(fuzz)
add_subdirectory(plugins)
add_subdirectory(unit)
add_subdirectory(bench)
