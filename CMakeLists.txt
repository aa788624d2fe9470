cmake_minimum_required(VERSION 3.25)
project(runabout VERSION 0.1.0 DESCRIPTION "Finds order-dependent bugs in web apps" LANGUAGES C CXX)

# A plugin's project that fetches this one gets the SDK alone, and needs none of the runner's libraries.
if(NOT PROJECT_IS_TOP_LEVEL)
  add_subdirectory(plugin-sdk)
  return()
endif()

include(GNUInstallDirs)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

# Designated initialisers leave members at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
# GCC 12 raises these falsely inside std::variant and std::string (its bugs 80635 and 105329).
add_compile_options("$<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized;-Wno-restrict>")
add_link_options(-Wl,--as-needed)

option(RUNABOUT_SAMPLES "Build the sample plugins" ON)
option(RUNABOUT_TESTS "Offer the `tests` and `benchmarks` targets" ON)

# Makes "embedded/NAME.hpp", which holds the text of FILE in the constant NAME.
function(embed name file)
  file(READ "${file}" text)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
  file(CONFIGURE OUTPUT "embedded/${name}.hpp" @ONLY CONTENT [[
// NOLINTBEGIN
#pragma once
namespace runabout { inline constexpr char @name@[] = R"embedded(@text@)embedded"; }
// NOLINTEND
]])
endfunction()

add_subdirectory(plugin-sdk)
add_subdirectory(runtime)
add_subdirectory(cli)
add_subdirectory(plugin-sdk/journey-file)
if(RUNABOUT_SAMPLES)
  add_subdirectory(sample-plugins)
endif()
if(RUNABOUT_TESTS)
  add_subdirectory(tests EXCLUDE_FROM_ALL)
endif()
