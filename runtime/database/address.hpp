// Where a database is: the parsed form of `--db [NAME=]URL`.
#pragma once

#include <string>
#include <string_view>

#include "support/exchange.hpp"

namespace runabout {

enum class Engine { sqlite, postgres, mysql };

struct DatabaseAddress {
  std::string name;  ///< What journeys call it. May be empty.
  Engine engine = Engine::sqlite;
  std::string database;  ///< For SQLite, the file's path.
  std::string host;
  std::string port;
  std::string user;
  std::string password;
  Fields options;      ///< From the URL's query.
  std::string scheme;  ///< As typed, since apps differ in which spelling they accept.

  /// Throws an input error that shows the accepted forms and never the password.
  static DatabaseAddress parse(std::string_view text);

  /// What `{db}` stands for in `--app`: the path for SQLite, else the URL, password included.
  std::string for_app() const;

  /// The URL without its password.
  std::string display() const;

  /// Whether connecting stays on this machine. Decided without connecting or resolving.
  bool is_local() const;
};

}  // namespace runabout
