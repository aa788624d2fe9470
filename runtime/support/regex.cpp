#include "support/regex.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <stdexcept>

namespace runabout {
namespace {

RegexMatch match(const RE2& regex, std::string_view text, std::size_t from, RE2::Anchor anchor) {
  std::array<re2::StringPiece, RegexMatch().size()> groups;
  RegexMatch found{};
  if (from <= text.size() &&
      regex.Match(text, from, text.size(), anchor, groups.data(), regex.NumberOfCapturingGroups() + 1)) {
    for (std::size_t i = 0; i < groups.size(); ++i) found[i] = {groups[i].data(), groups[i].size()};
  }
  return found;
}

}  // namespace

std::string_view RegexMatch::last() const {
  std::size_t group = size() - 1;
  while (group > 0 && (*this)[group].data() == nullptr) --group;
  return (*this)[group];
}

Regex::Regex(const std::string& pattern) {
  RE2::Options options(RE2::Latin1);
  options.set_log_errors(false);  // it would also say on stderr that it turns to a slower engine
  compiled_ = std::make_shared<const RE2>(pattern, options);
  if (!compiled_->ok() || compiled_->NumberOfCapturingGroups() >= std::ssize(RegexMatch()))
    throw std::logic_error("bad pattern " + pattern + ": " + compiled_->error());
}

bool Regex::matches_all_of(std::string_view text) const { return RE2::FullMatch(text, *compiled_); }

bool Regex::occurs_in(std::string_view text) const { return RE2::PartialMatch(text, *compiled_); }

RegexMatch Regex::find(std::string_view text, std::size_t from) const {
  return match(*compiled_, text, from, RE2::UNANCHORED);
}

RegexMatch Regex::at_start_of(std::string_view text) const {
  return match(*compiled_, text, 0, RE2::ANCHOR_START);
}

void Regex::each(std::string_view text, const std::function<void(const RegexMatch&)>& visit) const {
  for (RegexMatch found = find(text); found;
       found = find(text, end_in(text, found[0]) + (found[0].empty() ? 1 : 0))) {
    visit(found);
  }
}

}  // namespace runabout
