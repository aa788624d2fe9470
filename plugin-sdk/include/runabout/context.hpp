// What a step can do.
#pragma once

#include <chrono>
#include <functional>
#include <iterator>
#include <runabout/actor.hpp>
#include <runabout/command.hpp>
#include <runabout/database.hpp>
#include <runabout/kept.hpp>
#include <runabout/request.hpp>

namespace runabout::inline sdk {

class Context;
using Action = std::function<void(Context&)>;
using KeptAction = detail::Kept<void(Context&)>;

/// A standard random bit generator over the execution's stream. Its values replay, but do not shrink.
struct RandomEngine {
  using result_type = std::uint32_t;
  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return UINT32_MAX; }
  result_type operator()() const {
    result_type bits = 0;
    detail::call(&runabout_host::raw_random, &bits);
    return bits;
  }
};

struct RaceOptions {
  std::int64_t writes = 1;  ///< Which of the request's writes to the table is held is drawn from 1 to this.
  std::chrono::milliseconds patience{1000};  ///< For a competitor that neither ends nor visibly blocks.
  std::string_view database = {};
};

struct Race {
  Response request;
  Response competitor;
};

// The state is in the host, so none of these needs `this`; they are members so that journeys read well.
// NOLINTBEGIN(readability-convert-member-functions-to-static)

/// One instance of a journey in one trail. Its SQL functions are those of the first database.
class Context : public Database {
 public:
  Database db(std::string_view name) const { return Database(name); }

  /// "A", "B" and so on when instances are interleaved; empty for a lone one.
  std::string label() const { return detail::copy(instance().label); }

  // Memory

  void remember(std::string_view key, const Value& value) const {
    detail::give(value, &runabout_host::remember, detail::lend(key));
  }
  void forget(std::string_view key) const { remember(key, nullptr); }
  void push(std::string_view key, const Value& item) const {
    detail::give(item, &runabout_host::push, detail::lend(key));
  }
  bool has(std::string_view key) const { return !get(key).is_null(); }
  /// Null if nothing is remembered.
  Value get(std::string_view key) const { return recall(key, RUNABOUT_NULL); }
  /// Empty if nothing was pushed.
  Value list(std::string_view key) const { return recall(key, RUNABOUT_LIST); }
  std::int64_t integer(std::string_view key) const { return recall(key, RUNABOUT_INTEGER).integer(); }
  double real(std::string_view key) const { return recall(key, RUNABOUT_REAL).real(); }
  bool boolean(std::string_view key) const { return recall(key, RUNABOUT_BOOLEAN).boolean(); }
  std::string text(std::string_view key) const { return recall(key, RUNABOUT_TEXT).text(); }

  /// Completed executions, so not the one that is running.
  std::int64_t times_ran(std::string_view step) const {
    std::int64_t count = 0;
    detail::call(&runabout_host::times_ran, detail::lend(step), &count);
    return count;
  }
  bool ran_before(std::string_view step) const { return times_ran(step) > 0; }

  // Draws, which shrink towards the low end, the first item, false and empty

  std::int64_t random_int(std::int64_t low, std::int64_t high) const {
    return draw(RUNABOUT_DRAW_NUMBER, low, high);
  }
  bool random_bool() const { return pick({false, true}); }

  std::string pick(std::initializer_list<const char*> items) const { return pick_from(items); }
  template <typename Item>
  Item pick(std::initializer_list<Item> items) const {
    return pick_from(items);
  }
  template <typename Items>
  auto pick(const Items& items) const {
    return pick_from(items);
  }

  /// Each character is one of `alphabet`, which is UTF-8.
  std::string random_text(std::int64_t shortest, std::int64_t longest,
                          std::string_view alphabet = "abcdefghijklmnopqrstuvwxyz") const {
    std::vector<std::string> characters;
    for (const char byte : alphabet) {
      if ((byte & 0xC0) != 0x80 || characters.empty()) characters.emplace_back();
      characters.back() += byte;
    }
    std::string drawn;
    for (auto left = draw(RUNABOUT_DRAW_LENGTH, shortest, longest); left > 0; --left) {
      drawn += characters[random_int(0, std::ssize(characters) - 1)];
    }
    caption(drawn);
    return drawn;
  }

  /// `ctx.random_list(0, 3, [&] { return ctx.random_int(1, 9); })`
  template <typename MakeItem>
  auto random_list(std::int64_t shortest, std::int64_t longest, MakeItem make_item) const {
    std::vector<decltype(make_item())> items;
    for (auto left = draw(RUNABOUT_DRAW_LENGTH, shortest, longest); left > 0; --left) {
      items.push_back(make_item());
    }
    caption(nullptr);
    return items;
  }

  RandomEngine random_engine() const { return {}; }

  // Requests

  Client as(std::string_view actor, std::string_view guard = "") const { return {actor, guard}; }
  Client guest() const { return {"", ""}; }
  /// Lasts until the trail ends, or for every trail if done in `set_up`.
  void add_actor(const Actor& actor) const { actor.add_to_host(); }

  Response last_response() const {
    runabout_response response = detail::blank_response();
    detail::call(&runabout_host::last_response, &response);
    return Response(response);
  }

  /// Sends them all at the same moment.
  std::vector<Response> simultaneously(const std::vector<Request>& requests) const {
    const std::size_t count = requests.size();
    std::vector<runabout_request> lent(count);
    std::vector<runabout_response> filled(count, detail::blank_response());
    std::vector<const runabout_request*> in(count);
    std::vector<runabout_response*> out(count);
    for (std::size_t i = 0; i < count; ++i) {
      lent[i] = requests[i].lend();
      in[i] = &lent[i];
      out[i] = &filled[i];
    }
    detail::call(&runabout_host::send_together, in.data(), count, out.data());
    return {filled.begin(), filled.end()};
  }

  /// Holds `request` just before it writes to `table`, while `competitor` runs until it ends or blocks.
  Race racing(std::string_view table, const Request& request, const Request& competitor,
              const RaceOptions& options = {}) const {
    const runabout_request held = request.lend();
    const runabout_request other = &competitor == &request ? held : competitor.lend();
    const runabout_race race = lend_race(table, &held, &other, options);
    runabout_response first = detail::blank_response();
    runabout_response second = detail::blank_response();
    detail::call(&runabout_host::race, &race, &first, &second);
    return {Response(first), Response(second)};
  }

  // Commands

  /// Runs it where the app runs, and gives its standard output, less the line breaks at its end. A status
  /// other than 0 fails the step.
  std::string run(const Command& command, Place place = Place()) const {
    const runabout_command lent = command.lend(place);
    return detail::fetch(&runabout_host::run_command, &lent).text();
  }

  CommandRace racing(std::string_view table, const Request& request, const Command& competitor,
                     const RaceOptions& options = {}, Place place = Place()) const {
    const runabout_request held = request.lend();
    const runabout_command other = competitor.lend(place);
    const runabout_race race = lend_race(table, &held, nullptr, options);
    runabout_response response = detail::blank_response();
    const Value output = detail::fetch(&runabout_host::race_command, &race, &other, &response);
    return {Response(response), output.text()};
  }

  // The app's clock

  void travel(std::chrono::seconds by) const { move_clock(RUNABOUT_TRAVEL_BY, by.count()); }
  void travel_to(std::chrono::sys_seconds time) const {
    move_clock(RUNABOUT_TRAVEL_TO, time.time_since_epoch().count());
  }
  /// "2031-01-31T23:59:00Z", or just the date. Without an offset it is UTC.
  void travel_to(std::string_view iso_time) const { move_clock(RUNABOUT_TRAVEL_TO, iso_time); }
  void travel_back() const { move_clock(RUNABOUT_TRAVEL_BACK, nullptr); }
  std::chrono::sys_seconds now() const {
    std::int64_t seconds = 0;
    detail::call(&runabout_host::now, &seconds);
    return std::chrono::sys_seconds(std::chrono::seconds(seconds));
  }

  // Checks

  void expect(bool passed, std::string_view message = "the check failed", Place place = Place()) const {
    if (detail::report(passed, message, place) != RUNABOUT_OK) throw Stop();
  }
  template <std::size_t Size, typename... Rest>
  void expect(const char (&)[Size], const Rest&...) const {  // NOLINT(modernize-avoid-c-arrays)
    static_assert(Size == 0, "runabout: text always counts as true; the condition comes first in expect");
  }
  void expect_equal(const Value& actual, const Value& expected,
                    std::string_view message = "the values differ", Place place = Place()) const {
    detail::check(actual == expected, actual, expected, message, place);
  }
  [[noreturn]] void fail(std::string_view message, Place place = Place()) const {
    detail::fail(message, place);
  }

  /// Says that this execution had no effect. The step goes on.
  void noop(std::string_view reason) const { detail::call(&runabout_host::noop, detail::lend(reason)); }

  /// Ends the step here, its checks included, with no effect.
  [[noreturn]] void skip(std::string_view reason) const {
    noop(reason);
    throw Skip();
  }

  /// Runs `action` as the trail ends, even after a failure; the last deferred runs first.
  void defer(detail::Kept<void(Context&), false> action, Place place = Place()) const {
    struct Deferred {
      Action action;
      Place place;
    };
    const auto run_once = [](runabout_context context, void* data) {
      auto* deferred = static_cast<Deferred*>(data);
      const runabout_status status =
          detail::enter(context, deferred->place, [&] { deferred->action(current()); });
      delete deferred;
      return status;
    };
    detail::call(&runabout_host::defer, runabout_callback{run_once, new Deferred{std::move(action), place}});
  }

  /// The context of whichever callback is running.
  static Context& current() {
    static Context context;
    return context;
  }

  runabout_instance instance() const {
    runabout_instance filled{};
    filled.struct_size = sizeof filled;
    detail::call(&runabout_host::instance, &filled);
    return filled;
  }

 private:
  Context() = default;

  static runabout_race lend_race(std::string_view table, const runabout_request* held,
                                 const runabout_request* competitor, const RaceOptions& options) {
    return {sizeof(runabout_race), detail::lend(options.database), detail::lend(table), held, competitor,
            options.writes,        options.patience.count()};
  }

  Value recall(std::string_view key, std::int32_t kind) const {
    return detail::fetch(&runabout_host::recall, detail::lend(key), kind);
  }

  std::int64_t draw(std::int32_t kind, std::int64_t low, std::int64_t high) const {
    std::int64_t value = 0;
    detail::call(&runabout_host::draw, kind, low, high, &value);
    return value;
  }

  void caption(const Value& shown) const { detail::give(shown, &runabout_host::caption); }
  void move_clock(std::int32_t how, const Value& time) const {
    detail::give(time, &runabout_host::travel, how);
  }

  template <typename Items>
  auto pick_from(const Items& items) const -> std::iter_value_t<decltype(std::begin(items))> {
    const std::int64_t index = draw(RUNABOUT_DRAW_PICK, 0, std::ssize(items) - 1);
    auto item = *std::next(std::begin(items), index);
    if constexpr (std::convertible_to<decltype(item), Value>) {
      caption(item);
    } else {
      caption(index);
    }
    return item;
  }
};

// NOLINTEND(readability-convert-member-functions-to-static)

}  // namespace runabout::inline sdk
