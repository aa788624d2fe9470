#include "http/input_value.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <optional>
#include <regex>

#include "http/nodes.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

using namespace std::chrono;

/// std::regex recurses for each character, and no number or date is this long.
bool fits(const std::string& text, std::smatch& groups, const std::regex& pattern) {
  return text.size() < 400 && std::regex_match(text, groups, pattern);
}

std::optional<double> number_in(const std::string& text) {
  static const std::regex pattern(R"(-?(\d+|\d*\.\d+)([eE][-+]?\d+)?)");
  std::smatch groups;
  const double number = fits(text, groups, pattern) ? std::strtod(text.c_str(), nullptr) : NAN;
  return std::isfinite(number) ? std::optional(number) : std::nullopt;
}

std::string range_value(const GumboNode& input, const std::string& text) {
  const std::optional<double> given = number_in(text);
  const std::optional<double> min = number_in(attribute_or(input, "min"));
  const double low = min.value_or(0);
  const double high = std::max(low, number_in(attribute_or(input, "max")).value_or(100));
  double value = std::clamp(given.value_or(low + (high - low) / 2), low, high);
  if (!equal_ignoring_case(attribute_or(input, "step"), "any")) {
    const double written = number_in(attribute_or(input, "step")).value_or(1);
    const double step = written > 0 ? written : 1;
    const double base = min.value_or(given.value_or(0));
    constexpr double slack = 1e-9;  // in steps, since tenths have no exact binary form
    const double fewest = std::ceil((low - base) / step - slack);
    const double most = std::floor((high - base) / step + slack);
    const double nearest = std::floor((value - base) / step + 0.5 + slack);
    if (fewest <= most) value = base + step * std::clamp(nearest, fewest, most);
  }
  return fmt::format("{:.15g}", value);
}

/// A date, a month or a week, by which `type` it is.
bool is_date(const std::string& text, std::string_view type) {
  static const std::regex pattern(R"((\d{4,6})-(W?)(\d\d)(?:-(\d\d))?)");
  std::smatch groups;
  if (!fits(text, groups, pattern) || std::stoi(groups[1]) == 0) return false;
  if ((groups.length(2) > 0) != (type == "week") || groups[4].matched != (type == "date")) return false;
  const year like_year(2000 + std::stoi(groups[1]) % 400);  // the calendar repeats
  const int number = std::stoi(groups[3]);
  if (type != "week") return (like_year / number / (type == "date" ? std::stoi(groups[4]) : 1)).ok();
  // A week belongs to the year of its Thursday.
  return year_month_day(sys_days(like_year / January / Thursday[1]) + weeks(number - 1)).year() == like_year;
}

bool is_time(const std::string& text) {
  static const std::regex pattern(R"(([01]\d|2[0-3]):[0-5]\d(:[0-5]\d(\.\d{1,3})?)?)");
  std::smatch groups;
  return fits(text, groups, pattern);
}

/// With a T, and no zeros after the minutes that say nothing.
std::string local_time_value(const std::string& text) {
  const auto gap = text.find_first_of("T ");
  if (gap == std::string::npos || !is_date(text.substr(0, gap), "date")) return "";
  std::string time = text.substr(gap + 1);
  if (!is_time(time)) return "";
  if (time.find('.') != std::string::npos) time.erase(time.find_last_not_of('0') + 1);
  if (time.ends_with('.')) time.pop_back();
  if (time.substr(5) == ":00") time.erase(5);
  return text.substr(0, gap) + 'T' + time;
}

std::string colour_value(std::string_view text) {
  std::string colour = lower_case(text);
  if (!colour.starts_with('#') || colour.find_first_not_of("0123456789abcdef", 1) != std::string::npos)
    return "#000000";
  if (colour.size() == 4) return fmt::format("#{0}{0}{1}{1}{2}{2}", colour[1], colour[2], colour[3]);
  return colour.size() == 7 ? colour : "#000000";
}

}  // namespace

std::string input_value(const GumboNode& input, const std::string& type) {
  std::string text = attribute_or(input, "value");
  if (type == "hidden") return text;
  if (type == "number") return number_in(text) ? text : "";
  if (type == "range") return range_value(input, text);
  if (type == "color") return colour_value(text);
  if (type == "time") return is_time(text) ? text : "";
  if (type == "datetime-local") return local_time_value(text);
  if (is_among({"date", "month", "week"}, type)) return is_date(text, type) ? text : "";

  std::erase_if(text, [](char c) { return c == '\r' || c == '\n'; });
  if (type == "email" && attribute_of(input, "multiple")) {
    std::vector<std::string> addresses;
    for (const std::string_view address : split(text, ',')) addresses.emplace_back(trim(address));
    return join(addresses, ",");
  }
  return type == "email" || type == "url" ? std::string(trim(text)) : text;
}

}  // namespace runabout
