# find_package(runabout) gives the target runabout::sdk and the function runabout_add_plugin.
include("${CMAKE_CURRENT_LIST_DIR}/runabout-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/RunaboutPlugin.cmake")
