runabout_add_plugin(forum journeys.cpp)

find_package(nlohmann_json 3.11 REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(SQLite3 3.35 REQUIRED)
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)

add_executable(forum-app app/bugs.cpp app/database.cpp app/forum.cpp app/main.cpp app/routes.cpp)
target_link_libraries(forum-app PRIVATE nlohmann_json::nlohmann_json PkgConfig::httplib SQLite::SQLite3)
