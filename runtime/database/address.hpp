// Where a store is: the parsed form of `--db [NAME=]URL` or `--dir [NAME=]PATH`.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "support/error.hpp"
#include "support/exchange.hpp"

namespace runabout {

enum class Engine { sqlite, postgres, mysql, not_sql };

struct Address {
  std::string name;  ///< What journeys call it. May be empty.
  Engine engine = Engine::sqlite;
  std::string path;  ///< Of a file or directory; on a server, the database's name.
  std::string host;
  std::string port;
  std::string user;
  std::string password;
  Fields options;        ///< From the URL's query.
  std::string scheme;    ///< As typed, since apps differ in which spelling they accept.
  bool is_copy = false;  ///< It is ours, and may be thrown away.

  /// The URL as the app's framework wants it, around the path.
  struct Spelling {
    std::string before;
    std::string after;
    bool is_plain_file = false;  ///< A SQLite URL of our own simple form.
  } spelling;

  /// Throws an input error that shows the accepted forms and never the password. A relative path stays so;
  /// where frameworks read it differently, what exists in `folder` decides.
  static Address parse(std::string_view text, const std::filesystem::path& folder = {});

  static Address of_directory(std::string name, std::string path);

  bool is_directory() const { return scheme == "dir"; }
  bool is_on_disk() const { return engine == Engine::sqlite || is_directory(); }

  /// As it was given, but with today's path. Includes the password.
  std::string spelled_url() const;

  /// A server's, made from the parts. Includes the password.
  std::string url() const;

  /// The URL without its password.
  std::string display() const;

  /// Whether connecting stays on this machine. Decided without connecting or resolving.
  bool is_local() const;
};

/// Never quotes the text: in a malformed URL, any part may be the password.
Error malformed_url(std::string_view cause);

}  // namespace runabout
