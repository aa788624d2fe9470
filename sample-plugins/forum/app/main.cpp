// forum-app --port PORT --db FILE [--bugs NAME,...]: a small forum on loopback, for runabout to find bugs in.
#include <cstdlib>
#include <iostream>
#include <map>

#include "routes.hpp"

namespace {

using Options = std::map<std::string, std::string>;

Options parse_options(int argc, char** argv) {
  constexpr const char* usage = "usage: forum-app --port PORT --db FILE [--bugs all|none|NAME,...]";
  const char* bugs = std::getenv("FORUM_BUGS");
  Options options{{"--port", ""}, {"--db", ""}, {"--bugs", bugs ? bugs : "all"}};
  for (int i = 1; i < argc; i += 2) {
    if (!options.contains(argv[i]) || i + 1 == argc) throw std::invalid_argument(usage);
    options[argv[i]] = argv[i + 1];
  }
  if (options["--port"].empty() || options["--db"].empty()) throw std::invalid_argument(usage);
  return options;
}

void serve(const Options& options) {
  const forum::Bugs bugs = forum::parse_bugs(options.at("--bugs"));
  forum::Database db(options.at("--db"), forum::Forum::schema);
  forum::Forum forum(db, bugs);

  httplib::Server server;
  server.set_tcp_nodelay(true);  // or each request on a kept connection waits for a delayed ACK
  server.set_keep_alive_max_count(SIZE_MAX);
  forum::add_routes(server, forum, db);
  if (!server.listen("127.0.0.1", std::stoi(options.at("--port")))) {
    throw std::runtime_error("cannot listen on port " + options.at("--port"));
  }
}

}  // namespace

int main(int argc, char** argv) {
  try {
    serve(parse_options(argc, argv));
  } catch (const std::exception& error) {
    std::cerr << "forum-app: " << error.what() << '\n';
    return EXIT_FAILURE;
  }
}
