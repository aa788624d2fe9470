// One thing that a user of the app can do.
#pragma once

#include <list>
#include <runabout/context.hpp>

namespace runabout::inline sdk {

using Condition = std::function<bool(Context&)>;
using KeptCondition = detail::Kept<bool(Context&)>;

inline constexpr std::int64_t unlimited = RUNABOUT_UNLIMITED;

/// Unless told otherwise, a step runs exactly once in each trail.
class Step {
 public:
  Step(std::string_view name, Place place) : name_(name), place_(place) {}
  Step(const Step&) = delete;  // the journey would not see the copy; write auto& step
  Step& operator=(const Step&) = delete;

  Step& act(KeptAction action, Place place = Place()) {
    parts_.insert(std::next(parts_.begin(), acts_++), {std::move(action), place});
    return *this;
  }
  /// Runs after the act, in the order declared.
  Step& check(KeptAction action, Place place = Place()) {
    parts_.push_back({std::move(action), place});
    return *this;
  }
  /// A check that depends on what the act left behind.
  Step& check_if(KeptCondition condition, KeptAction then, KeptAction otherwise = {}, Place place = Place()) {
    return check(
        [condition = std::move(condition), then = std::move(then),
         otherwise = std::move(otherwise)](Context& ctx) {
          const Action& chosen = condition(ctx) ? then : otherwise;
          if (chosen) chosen(ctx);
        },
        place);
  }
  /// Runs once for each execution as the trail ends, even after a failure.
  Step& teardown(KeptAction action, Place place = Place()) {
    teardowns_.push_back({std::move(action), place});
    return *this;
  }

  template <typename... Names>
  Step& after(const Names&... steps) {
    (after_.push(std::string_view(steps)), ...);
    return *this;
  }
  /// All conditions must hold. They may read, but not draw or change anything.
  Step& when(KeptCondition condition) {
    conditions_.push_back(std::move(condition));
    return *this;
  }

  /// Any number of times.
  Step& repeatable() { return at_most(unlimited); }
  Step& repeatable(std::int64_t min, std::int64_t max = unlimited) { return set(min_, min).at_most(max); }
  Step& at_most(std::int64_t max) { return set(max_, max); }
  /// A trail is complete without it.
  Step& optional() { return set(min_, 0); }
  Step& weight(std::int64_t weight) { return set(weight_, weight); }

  /// Fails the run unless the step takes effect at least once, and in at least that share (0 to 1) of its
  /// runs.
  Step& require_effect(double share = 0) {
    flags_ |= RUNABOUT_REQUIRE_EFFECT;
    effect_share_ = share;
    return *this;
  }

  /// This must then stay where it is.
  void add_to_host() {
    using detail::lend;
    detail::Scratch<runabout_str> scratch;
    runabout_str* after = scratch.renew(after_.size());
    for (std::size_t i = 0; i < after_.size(); ++i) after[i] = after_.begin()[i].lend().text;
    const runabout_step step{sizeof step,
                             flags_,
                             lend(name_),
                             lend(place_),
                             after,
                             after_.size(),
                             min_,
                             max_,
                             weight_,
                             effect_share_,
                             {conditions_.empty() ? nullptr : ask, this},
                             {run, &parts_},
                             {teardowns_.empty() ? nullptr : run, &teardowns_}};
    detail::call(&runabout_host::add_step, &step);
  }

 private:
  struct Part {
    Action action;
    Place place;
  };

  Step& set(std::int64_t& member, std::int64_t value) {
    member = value;
    return *this;
  }

  static runabout_status run(runabout_context context, void* parts) {
    for (const Part& part : *static_cast<const std::list<Part>*>(parts)) {
      bool completed = false;
      const runabout_status status = detail::enter(context, part.place, [&] {
        part.action(Context::current());
        completed = true;
      });
      if (!completed) return status;
    }
    return RUNABOUT_OK;
  }

  static runabout_status ask(runabout_context context, void* data) {
    const auto& self = *static_cast<const Step*>(data);
    bool holds = true;
    const runabout_status status = detail::enter(context, self.place_, [&] {
      for (const Condition& condition : self.conditions_) holds = holds && condition(Context::current());
    });
    return status == RUNABOUT_OK && !holds ? RUNABOUT_NOT_NOW : status;
  }

  std::string name_;
  Place place_;
  Value after_;
  std::int64_t min_ = 1;
  std::int64_t max_ = 1;
  std::int64_t weight_ = 1;
  std::uint32_t flags_ = 0;
  double effect_share_ = 0;
  std::list<Condition> conditions_;
  std::list<Part> parts_;  // the acts, then the checks
  std::ptrdiff_t acts_ = 0;
  std::list<Part> teardowns_;
};

}  // namespace runabout::inline sdk
