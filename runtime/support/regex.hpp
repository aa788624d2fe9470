// Regular expressions that take linear time, on any bytes. The only place that sees RE2.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace re2 {
class RE2;
}

namespace runabout {

/// Views into the text searched: the whole match, and then each group. One that took no part has no data.
struct RegexMatch : std::array<std::string_view, 6> {
  explicit operator bool() const { return front().data() != nullptr; }

  /// The last group that took part, or else the whole match.
  std::string_view last() const;
};

class Regex {
 public:
  /// In RE2's syntax, with a byte for a character.
  explicit Regex(const std::string& pattern);

  bool matches_all_of(std::string_view text) const;
  bool occurs_in(std::string_view text) const;
  RegexMatch find(std::string_view text, std::size_t from = 0) const;
  RegexMatch at_start_of(std::string_view text) const;

  /// Visits matches that do not overlap, in order.
  void each(std::string_view text, const std::function<void(const RegexMatch&)>& visit) const;

 private:
  std::shared_ptr<const re2::RE2> compiled_;
};

/// Where `part`, a view into `text`, begins and ends.
inline std::size_t begin_in(std::string_view text, std::string_view part) {
  return part.data() - text.data();
}
inline std::size_t end_in(std::string_view text, std::string_view part) {
  return begin_in(text, part) + part.size();
}

}  // namespace runabout
