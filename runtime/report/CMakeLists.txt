find_package(pugixml REQUIRED)

runabout_module(report USES trail LIBRARIES Boost::headers pugixml::pugixml)
set_source_files_properties(har.cpp PROPERTIES COMPILE_DEFINITIONS "RUNABOUT_VERSION=\"${PROJECT_VERSION}\"")
