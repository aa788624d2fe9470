find_package(pugixml REQUIRED)

runabout_module(report USES trail LIBRARIES Boost::headers pugixml::pugixml)
