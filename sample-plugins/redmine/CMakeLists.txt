runabout_add_plugin(redmine journey.cpp)
