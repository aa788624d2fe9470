// The time that the app sees.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "support/exchange.hpp"
#include "support/files.hpp"

namespace runabout {

/// A file from which libfaketime reads the app's offset, and the variables that make an app load that
/// library.
class Faketime {
 public:
  /// Throws an environment error if the library is not installed.
  Faketime();

  Path file() const { return folder_.path() / "offset"; }
  Fields environment() const;

  /// Back to real time.
  void rewind() const;

  /// Removes the shared memory that the library leaves behind when a signal ends its first process.
  static void clean_up_after(int process);

 private:
  std::string libraries_;
  TemporaryFolder folder_;
};

/// How an offset reaches the app. With neither, it is up to the journey's hook.
struct ClockWiring {
  Path faketime_file;
  std::string header;
  Fields faketime_environment = {};
};

class Clock {
 public:
  explicit Clock(ClockWiring wiring) : wiring_(std::move(wiring)) {}

  bool is_wired() const { return !wiring_.faketime_file.empty() || !wiring_.header.empty(); }

  /// Seconds from real time, and the app's seconds since 1970.
  std::int64_t offset() const { return offset_; }
  std::int64_t now() const;

  /// Throws an input error for a time outside the years 1970 to 9999.
  void set_offset(std::int64_t seconds);

  /// Adds the header, if there is one and the clock has moved.
  void stamp(Fields& request_headers) const;

  /// The variables that tell a command the time.
  Fields environment() const;

  /// Throws an environment error if the Date of responses stays at real time in spite of libfaketime.
  /// `ask_again` gives the headers of another response, and is called at most once.
  void verify(const Fields& response_headers, const std::function<Fields()>& ask_again);

 private:
  /// Nothing if they hold no date.
  std::optional<bool> is_followed(const Fields& response_headers) const;

  ClockWiring wiring_;
  std::int64_t offset_ = 0;
  bool settled_ = false;
};

/// Seconds since 1970 for "2031-01-31", or that with "T23:59:00" and an optional "Z" or "+01:00".
std::optional<std::int64_t> parse_iso_time(std::string text);

}  // namespace runabout
