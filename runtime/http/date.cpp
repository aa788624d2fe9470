#include "http/date.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <chrono>

#include "support/text.hpp"

namespace runabout {
namespace {

using namespace std::chrono;

bool is_delimiter(unsigned char c) {
  return c == '\t' || (c >= ' ' && c <= '~' && std::isalnum(c) == 0 && c != ':');
}

/// The digits that `token` starts with, if there are that many.
std::optional<int> leading_number(std::string_view token, std::size_t fewest, std::size_t most) {
  const std::string_view digits = token.substr(0, token.find_first_not_of("0123456789"));
  if (digits.size() < fewest || digits.size() > most) return std::nullopt;
  return std::stoi(std::string(digits));
}

std::optional<std::array<int, 3>> time_in(std::string_view token) {
  const std::vector<std::string_view> pieces = split(token, ':');
  std::array<int, 3> time{};
  for (std::size_t i = 0; i < time.size(); ++i) {
    const std::optional<int> number = i < pieces.size() ? leading_number(pieces[i], 1, 2) : std::nullopt;
    if (!number || (i < 2 && !parse_integer(pieces[i]))) return std::nullopt;
    time[i] = *number;
  }
  return time;
}

std::optional<int> month_in(std::string_view token) {
  static constexpr std::array<std::string_view, 12> names{"jan", "feb", "mar", "apr", "may", "jun",
                                                          "jul", "aug", "sep", "oct", "nov", "dec"};
  const auto* found = std::ranges::find(names, lower_case(token.substr(0, 3)));
  return found == names.end() ? std::nullopt : std::optional(static_cast<int>(found - names.begin()) + 1);
}

/// Each token is the first thing that it can be and that is still missing.
template <typename Item>
bool fills(std::optional<Item>& slot, const std::optional<Item>& read) {
  if (slot) return false;
  slot = read;
  return read.has_value();
}

}  // namespace

std::optional<std::int64_t> parse_http_date(std::string_view text) {
  std::string spaced(text);
  std::ranges::replace_if(spaced, is_delimiter, ' ');
  std::optional<std::array<int, 3>> time;
  std::optional<int> day_number;
  std::optional<int> month_number;
  std::optional<int> year_number;
  for (const std::string_view token : split(spaced, ' ')) {
    if (fills(time, time_in(token)) || fills(day_number, leading_number(token, 1, 2))) continue;
    if (!fills(month_number, month_in(token))) fills(year_number, leading_number(token, 2, 4));
  }
  if (!time || !day_number || !month_number || !year_number) return std::nullopt;

  if (*year_number < 100) *year_number += *year_number < 70 ? 2000 : 1900;
  const year_month_day date = year(*year_number) / *month_number / *day_number;
  const auto [hour, minute, second] = *time;
  if (!date.ok() || date.year() < year(1601) || hour > 23 || minute > 59 || second > 59) return std::nullopt;
  return (sys_days(date) + hours(hour) + minutes(minute) + seconds(second)).time_since_epoch().count();
}

}  // namespace runabout
