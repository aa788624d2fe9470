find_package(pugixml REQUIRED)

runabout_module(report USES trail LIBRARIES Boost::headers pugixml::pugixml)
set_source_files_properties(har.cpp PROPERTIES COMPILE_DEFINITIONS "RUNABOUT_VERSION=\"${PROJECT_VERSION}\"")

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

embed(curl_functions curl/functions.bash)
embed(page_style html/page.css)
target_include_directories(runabout_report PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
