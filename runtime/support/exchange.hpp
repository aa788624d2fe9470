// One HTTP request and its response, as plain values.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/time.hpp"

namespace runabout {

/// A header, a query parameter, a form field or a cookie.
struct Field {
  std::string name;
  std::string value;
  bool operator==(const Field&) const = default;
};
using Fields = std::vector<Field>;

/// The first header of that name, whatever its case, or null.
const std::string* find_header(const Fields& headers, std::string_view name);

/// Replaces every header of that name.
void set_header(Fields& headers, Field header);

/// One part of a multipart form. With a filename it is an upload.
struct Part {
  std::string name;
  std::string content;
  std::string filename;
  std::string content_type;
};

/// As it goes out: the URL is absolute and encoded, and the headers include cookies and credentials.
struct Request {
  std::string method;
  std::string url;
  Fields headers;
  std::string body;
  std::vector<Part> parts;  ///< If there are any, they are the body.

  /// Whether its method only reads, as RFC 9110 has it.
  bool is_safe() const { return method == "GET" || method == "HEAD" || method == "OPTIONS"; }
};

struct Response {
  int status = 0;  ///< 0 if none came.
  Fields headers;
  std::string body;  ///< Decompressed.

  /// Its Location if it is a redirect, else null.
  const std::string* redirect() const;
};

/// A shell command that a journey ran.
struct CommandRun {
  std::string line;  ///< As written, with its placeholders and a "{}" for each value.
  std::vector<std::string> values;
  std::string assignments;                ///< The variables that it took from --app, as written.
  std::vector<std::string> placeholders;  ///< The names of those that it used.
  std::optional<int> status;              ///< As a shell gives it. None if it had to be stopped.
  std::string errors;                     ///< The end of its standard error.
};

struct Exchange {
  std::string actor;  ///< Empty for a guest.
  Request request;
  Response response;
  Duration took{};
  bool overlaps_previous = false;     ///< Sent while the exchange before it was still in flight.
  std::optional<CommandRun> command;  ///< In place of a request. The response's body is then its output.
};

}  // namespace runabout
