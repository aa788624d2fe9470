// The one header that a C++ plugin includes. It is a convenience over runabout.h, which holds the contract.
#pragma once

#include <list>
#include <runabout/journey.hpp>

namespace runabout::inline sdk {

class Plugin {
 public:
  Journey& journey(std::string_view name, Place place = Place()) {
    return journeys_.add<Journey>(name, place);
  }

  /// Queues `declare` to run once the host has loaded the plugin. The macros below call this.
  static bool enlist(void (*declare)(Plugin&), Place place = Place()) {
    get().declarations_.push_back({declare, place});
    return true;
  }

  static runabout_status declare_all(const runabout_host* host, runabout_context context) {
    detail::host = host;
    Plugin& plugin = get();
    for (const Declaration& each : plugin.declarations_) {
      if (detail::enter(context, each.place, [&] { each.declare(plugin); }) != RUNABOUT_OK)
        return RUNABOUT_FAILED;
    }
    return detail::enter(context, Place(), [&] { plugin.journeys_.add_to_host(); });
  }

 private:
  struct Declaration {
    void (*declare)(Plugin&);
    Place place;
  };

  static Plugin& get() {
    static Plugin plugin;
    return plugin;
  }

  std::list<Declaration> declarations_;
  detail::Declarations journeys_;
};

}  // namespace runabout::inline sdk

extern "C" [[gnu::used]] inline const runabout_plugin* runabout_entry() {
  static constexpr runabout_plugin plugin{sizeof plugin, RUNABOUT_ABI_VERSION, runabout::Plugin::declare_all};
  return &plugin;
}

#define RUNABOUT_PASTE_EXPANDED(a, b) a##b
#define RUNABOUT_PASTE(a, b) RUNABOUT_PASTE_EXPANDED(a, b)
#define RUNABOUT_UNIQUE_NAME(prefix) RUNABOUT_PASTE(prefix, __LINE__)

// NOLINTBEGIN(bugprone-macro-parentheses): the parameters are names being declared

/// Declares journeys whose names are not known until run time: `RUNABOUT_PLUGIN(plugin) {
/// plugin.journey(...); }`
#define RUNABOUT_PLUGIN(plugin)                                                 \
  static void RUNABOUT_UNIQUE_NAME(runabout_declare_)(runabout::Plugin&);       \
  [[maybe_unused]] static const bool RUNABOUT_UNIQUE_NAME(runabout_enlisted_) = \
      runabout::Plugin::enlist(RUNABOUT_UNIQUE_NAME(runabout_declare_));        \
  static void RUNABOUT_UNIQUE_NAME(runabout_declare_)(runabout::Plugin & plugin)

/// Declares one journey: `RUNABOUT_JOURNEY("voting", journey) { journey.step(...); }`
#define RUNABOUT_JOURNEY(name, variable)                                                     \
  static void RUNABOUT_UNIQUE_NAME(runabout_journey_)(runabout::Journey&);                   \
  RUNABOUT_PLUGIN(plugin) { RUNABOUT_UNIQUE_NAME(runabout_journey_)(plugin.journey(name)); } \
  static void RUNABOUT_UNIQUE_NAME(runabout_journey_)(runabout::Journey & variable)

// NOLINTEND(bugprone-macro-parentheses)
