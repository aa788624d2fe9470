// The instances that play in a run, and their steps as one numbered list of moves.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "trail/journey.hpp"

namespace runabout {

/// One step of one instance. Numbered instance by instance, each in declared order.
using Move = std::uint32_t;

class Roster {
 public:
  struct Instance {
    const JourneyDeclaration* journey;
    std::string label;  ///< Empty for a lone instance.
    Move first_move;
  };

  /// One instance for each entry. The journeys are valid, and outlive the roster.
  explicit Roster(const std::vector<const JourneyDeclaration*>& journeys);

  const std::vector<Instance>& instances() const { return instances_; }
  std::vector<std::string> journey_names() const;

  Move size() const { return static_cast<Move>(moves_.size()); }
  std::size_t instance_of(Move move) const { return moves_[move].instance; }
  const std::string& label(Move move) const { return instances_[instance_of(move)].label; }
  const StepDeclaration& step(Move move) const { return *moves_[move].step; }

  /// "LABEL: STEP", or just the step's name for a lone instance.
  const std::string& title(Move move) const { return moves_[move].title; }

  /// The moves that this one comes `after`, and those that come after it.
  const std::vector<Move>& prerequisites(Move move) const { return moves_[move].prerequisites; }
  const std::vector<Move>& dependants(Move move) const { return moves_[move].dependants; }

  std::optional<Move> find(std::size_t instance, const std::string& step) const;

 private:
  struct Entry {
    std::size_t instance;
    const StepDeclaration* step;
    std::string title;
    std::vector<Move> prerequisites;
    std::vector<Move> dependants;
  };

  std::vector<Instance> instances_;
  std::vector<Entry> moves_;
  std::vector<std::unordered_map<std::string, Move>> moves_by_name_;  // for each instance
};

/// How often each move has completed in one trail.
class Counts {
 public:
  explicit Counts(const Roster& roster) : roster_(&roster), counts_(roster.size()) {}

  std::int64_t operator[](Move move) const { return counts_[move]; }
  void add(Move move) { ++counts_[move]; }

  /// Whether `max` and `after` let it run next.
  bool allows(Move move) const;

 private:
  const Roster* roster_;
  std::vector<std::int64_t> counts_;
};

}  // namespace runabout
