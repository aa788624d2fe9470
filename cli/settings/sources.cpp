#include "settings/sources.hpp"

#include <algorithm>

#include "support/error.hpp"
#include "support/text.hpp"

namespace runabout {

std::size_t Sources::rank(std::string_view name) const {
  const auto has_it = [&](const Source& layer) {
    return std::ranges::any_of(layer, [&](const Given& given) { return given.option->name == name; });
  };
  return std::ranges::find_if(layers_, has_it) - layers_.begin();
}

std::vector<const Given*> Sources::all(std::string_view name) const {
  std::vector<const Given*> found;
  if (const std::size_t layer = rank(name); layer < layers_.size()) {
    for (const Given& given : layers_[layer]) {
      if (given.option->name == name) found.push_back(&given);
    }
  }
  return found;
}

const Given* Sources::find(std::string_view name) const {
  const std::vector<const Given*> found = all(name);
  return found.empty() ? nullptr : found.back();
}

bool Sources::is_on(std::string_view name) const {
  const Given* given = find(name);
  return given && (given->option->shape == Shape::value || given->text != "false");
}

std::string Sources::text(std::string_view name) const {
  const Given* given = find(name);
  return given ? given->text : "";
}

std::optional<Path> Sources::path(std::string_view name) const {
  const Given* given = find(name);
  if (given && given->text.empty()) throw input_error("usage", "{} needs a path", given->origin);
  return given ? std::optional(given->folder / given->text) : std::nullopt;
}

std::optional<std::int64_t> Sources::integer(std::string_view name, std::int64_t least,
                                             std::int64_t most) const {
  const Given* given = find(name);
  if (!given ||
      (given->option->shape == Shape::toggle_or_value && (given->text == "true" || given->text == "false")))
    return std::nullopt;
  const std::optional<std::int64_t> number = parse_integer(trim(given->text));
  if (number && *number >= least && *number <= most) return number;
  std::string range =
      most == INT64_MAX ? fmt::format("of {} or more", least) : fmt::format("from {} to {}", least, most);
  if (least == INT64_MIN) range = "that fits in 64 bits";
  throw input_error("usage", R"({} must be a whole number {}, not "{}")", given->origin, range, given->text);
}

std::optional<Duration> Sources::duration(std::string_view name, bool may_be_zero) const {
  const Given* given = find(name);
  if (!given) return std::nullopt;
  const std::optional<Duration> parsed = parse_duration(given->text);
  if (parsed && (may_be_zero || *parsed > Duration::zero())) return parsed;
  throw input_error("usage", R"({} must be a time{} such as 250ms, 90s or 1h30m, not "{}")", given->origin,
                    may_be_zero ? "" : " above zero,", given->text);
}

}  // namespace runabout
