add_executable(reset_bench reset_bench.cpp ../unit/database/scratch_database.cpp)
set_target_properties(reset_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
target_include_directories(reset_bench PRIVATE ../unit/database)
target_link_libraries(reset_bench PRIVATE runabout_database)
add_dependencies(benchmarks reset_bench)

find_package(CURL REQUIRED)
add_executable(curl_loop curl_loop.cpp)
set_target_properties(curl_loop PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(curl_loop PRIVATE CURL::libcurl)

runabout_add_plugin(calls calls.cpp)
add_dependencies(benchmarks curl_loop calls)
