cmake_minimum_required(VERSION 3.18)

add_library(runabout_sdk INTERFACE)
add_library(runabout::sdk ALIAS runabout_sdk)
target_include_directories(runabout_sdk INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")

include(cmake/RunaboutPlugin.cmake)

# A plugin's project that adds this folder installs nothing of it.
if(runabout_IS_TOP_LEVEL)
  include(cmake/install.cmake)
endif()
