#include "search/shuffle.hpp"

#include <algorithm>
#include <bit>

#include "support/text.hpp"
#include "trail/limits.hpp"
#include "trail/stream.hpp"

namespace runabout {
namespace {

/// Each move's share, with running totals in a Fenwick tree, so that a pick does not visit every step.
class Shares {
 public:
  explicit Shares(Move size) : shares_(size), sums_(size + 1) {}

  std::int64_t total() const { return total_; }
  std::int64_t of(Move move) const { return shares_[move]; }

  void set(Move move, std::int64_t share) {
    const std::int64_t change = share - std::exchange(shares_[move], share);
    total_ += change;
    for (std::size_t i = move + 1; change != 0 && i < sums_.size(); i += i & -i) sums_[i] += change;
  }

  /// The first move at which the running total reaches `roll`.
  Move reaching(std::int64_t roll) const {
    std::size_t below = 0;
    for (std::size_t stride = std::bit_floor(shares_.size()); stride > 0; stride /= 2) {
      if (below + stride < sums_.size() && sums_[below + stride] < roll) roll -= sums_[below += stride];
    }
    return static_cast<Move>(below);
  }

 private:
  std::vector<std::int64_t> shares_;
  std::vector<std::int64_t> sums_;
  std::int64_t total_ = 0;
};

class Shuffle final : public Chooser {
 public:
  Shuffle(const Roster& roster, std::int64_t seed, const ShuffleOptions& options)
      : roster_(roster), options_(options), order_(order_key(seed)), shares_(roster.size()) {
    constexpr auto longest = static_cast<std::int64_t>(limits::trail_length);
    std::int64_t all_shares = 0;
    for (Move move = 0; move < roster.size(); ++move) {
      const StepDeclaration& step = roster.step(move);
      if (step.weight > (unlimited - all_shares) / bias(step)) {
        throw input_error("bad_weight", "the steps' weights add up to more than 64 bits hold; lower them");
      }
      all_shares += step.weight * bias(step);
      owed_ += std::min(step.min, longest + 1);
      if (step.has_condition) conditional_.push_back(move);
    }
    // With nothing owed, every trail would be empty.
    if (owed_ == 0 && options.min_length == 0)
      options_.min_length = std::max<std::int64_t>(10, 2 * std::int64_t{roster.size()});
    const std::int64_t shortest = std::max(owed_, options_.min_length);
    if (shortest > longest) {
      throw input_error("too_large",
                        "a trail is limited to {} executions; lower the steps' min or --min-length", longest);
    }
    cap_ = std::max<std::int64_t>(100, 25 * shortest);
  }

  std::optional<PlannedExecution> next(const Position& position) override {
    const auto length = std::ssize(position.executions);
    if (owed_ == 0 && length >= options_.min_length) return std::nullopt;

    refresh(position);
    if (shares_.total() == 0) {
      if (owed_ == 0) return std::nullopt;
      throw input_error("deadlock",
                        "deadlock: no step can run, and these are still owed:{}\nMake them optional, or "
                        "loosen their `after` and `when`.",
                        debts(position));
    }
    const Move move =
        length < cap_ ? shares_.reaching(order_.between(1, shares_.total())) : finisher(position);
    if (position.counts[move] < roster_.step(move).min) --owed_;
    return position.next_run_of(move);
  }

 private:
  std::int64_t bias(const StepDeclaration& step) const { return step.max > 1 ? options_.repeat_bias : 1; }

  /// The first step that is owed and can run, or else one that an owed step has to come after.
  Move finisher(const Position& position) const {
    std::vector<Move> needed;
    for (Move move = 0; move < roster_.size(); ++move) {
      if (position.counts[move] < roster_.step(move).min) needed.push_back(move);
    }
    for (std::size_t at = 0; at < needed.size(); ++at) {
      if (shares_.of(needed[at]) > 0) return needed[at];
      for (const Move earlier : roster_.prerequisites(needed[at])) {
        if (position.counts[earlier] == 0 && std::ranges::count(needed, earlier) == 0)
          needed.push_back(earlier);
      }
    }
    throw input_error(
        "runaway",
        "runaway: the trail has reached {} executions, and these are still owed but cannot run:{}\n"
        "Make them optional, loosen their `when`, or allow longer trails with --min-length.",
        position.executions.size(), debts(position));
  }

  /// Only the last execution and the conditions can have changed what is eligible.
  void refresh(const Position& position) {
    const auto update = [&](Move move) {
      const StepDeclaration& step = roster_.step(move);
      shares_.set(move, position.eligible(move) ? step.weight * bias(step) : 0);
    };
    const auto update_unconditional = [&](Move move) {
      if (!roster_.step(move).has_condition) update(move);
    };
    if (position.executions.empty()) {
      for (Move move = 0; move < roster_.size(); ++move) update_unconditional(move);
    } else {
      const Move last = position.executions.back().move;
      update_unconditional(last);
      if (position.counts[last] == 1) std::ranges::for_each(roster_.dependants(last), update_unconditional);
    }
    std::ranges::for_each(conditional_, update);
  }

  std::string debts(const Position& position) const {
    std::string lines;
    for (Move move = 0, listed = 0; move < roster_.size() && listed < 20; ++move) {
      if (position.counts[move] >= roster_.step(move).min) continue;
      lines += fmt::format("\n  \"{}\" ran {} of {}: {}", roster_.title(move), position.counts[move],
                           counted(roster_.step(move).min, "time"), position.obstacle(move));
      ++listed;
    }
    return lines;
  }

  const Roster& roster_;
  ShuffleOptions options_;
  Stream order_;
  Shares shares_;
  std::vector<Move> conditional_;
  std::int64_t owed_ = 0;  // executions
  std::int64_t cap_ = 0;
};

}  // namespace

std::unique_ptr<Chooser> shuffle_chooser(const Roster& roster, std::int64_t seed,
                                         const ShuffleOptions& options) {
  return std::make_unique<Shuffle>(roster, seed, options);
}

}  // namespace runabout
