#include "trail/roster.hpp"

#include <algorithm>

#include "support/error.hpp"
#include "trail/limits.hpp"

namespace runabout {
namespace {

/// A to Z, then AA, AB and so on.
std::string column_name(std::size_t index) {
  const char last = static_cast<char>('A' + (index % 26));
  return (index < 26 ? "" : column_name((index / 26) - 1)) + last;
}

}  // namespace

Roster::Roster(const std::vector<const JourneyDeclaration*>& journeys) {
  for (const JourneyDeclaration* journey : journeys) {
    if (journeys.size() > limits::instances || size() + journey->steps.size() > limits::moves) {
      throw input_error("too_large",
                        "an interleaving is limited to {} instances and {} steps in all; name fewer",
                        limits::instances, limits::moves);
    }
    const std::size_t instance = instances_.size();
    const std::string label = journeys.size() > 1 ? column_name(instance) : "";
    instances_.push_back({journey, label, size()});
    auto& by_name = moves_by_name_.emplace_back();
    for (const StepDeclaration& declared : journey->steps) {
      by_name[declared.name] = size();
      moves_.push_back({instance, &declared, label.empty() ? declared.name : label + ": " + declared.name});
    }
  }
  for (Move move = 0; move < size(); ++move) {
    for (const std::string& name : step(move).after) {
      const Move earlier = moves_by_name_[instance_of(move)].at(name);
      moves_[move].prerequisites.push_back(earlier);
      moves_[earlier].dependants.push_back(move);
    }
  }
}

std::vector<std::string> Roster::journey_names() const {
  std::vector<std::string> names;
  names.reserve(instances_.size());
  for (const Instance& instance : instances_) names.push_back(instance.journey->name);
  return names;
}

std::optional<Move> Roster::find(std::size_t instance, const std::string& step) const {
  const auto found = moves_by_name_[instance].find(step);
  return found == moves_by_name_[instance].end() ? std::nullopt : std::optional(found->second);
}

bool Counts::allows(Move move) const {
  return counts_[move] < roster_->step(move).max &&
         std::ranges::all_of(
             roster_->prerequisites(move), [&](Move earlier) { return counts_[earlier] > 0; });
}

}  // namespace runabout
