set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/plugins")

runabout_add_plugin(scripted scripted/scripted.cpp)
