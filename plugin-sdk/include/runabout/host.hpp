// The C++ layer's way in and out of the C ABI.
#pragma once

#include <runabout/runabout.h>

#include <exception>
#include <string>
#include <string_view>
#include <typeinfo>
#include <utility>

// These slips would compile, and send something else than was meant: "/posts/" + id, and NULL for nullptr.
#ifdef __clang__
#pragma clang diagnostic error "-Wstring-plus-int"
#endif
#pragma GCC diagnostic error "-Wconversion-null"

namespace runabout::inline sdk {

/// A line of the journey. As a default argument it is the caller's.
struct Place {
  explicit Place(const char* file_name = __builtin_FILE(), int line_number = __builtin_LINE())
      : file(file_name), line(line_number) {}

  const char* file;
  int line;
};

/// Unwinds a callback whose failure the host has recorded. Catching it does not undo the failure.
struct Stop {};

/// Unwinds a step that has nothing to act on, its checks included. It is no failure.
struct Skip {};

namespace detail {

inline const runabout_host* host = nullptr;
inline runabout_context current = 0;
inline const void* stack_top = nullptr;  // the running callback's variables are below it

inline runabout_str lend(std::string_view text) { return {text.data(), text.size()}; }
inline runabout_place lend(Place place) { return {lend(place.file), place.line}; }
[[gnu::noinline]] inline std::string copy(runabout_str text) {
  return std::string(std::string_view(text.data, text.size));
}

[[gnu::noinline]] inline std::string prefix(Place place) {
  return std::string(place.file).append(":").append(std::to_string(place.line)).append(": ");
}

/// An array for the host to read. A copy starts empty. It is far quicker to compile than a vector.
template <typename Item>
class Scratch {
 public:
  Scratch() = default;
  Scratch(const Scratch&) noexcept {}
  Scratch& operator=(const Scratch&) noexcept { return *this; }  // NOLINT(bugprone-unhandled-self-assignment)
  ~Scratch() { delete[] items_; }

  /// Stays where it is unless it has to grow.
  Item* renew(std::size_t size) {
    if (size > capacity_) {
      delete[] std::exchange(items_, new Item[size]);
      capacity_ = size;
    }
    return items_;
  }

 private:
  Item* items_ = nullptr;
  std::size_t capacity_ = 0;
};

/// Calls a host function for the callback that is running.
template <typename Function, typename... Args>
void call(Function runabout_host::* function, Args... args) {
  if (reinterpret_cast<const char*>(&(host->*function)) >=
      reinterpret_cast<const char*>(host) + host->struct_size) {
    host->abort(current, lend("the plugin was built for a newer runabout; upgrade this one"));
    throw Stop();
  }
  if ((host->*function)(current, args...) != RUNABOUT_OK) throw Stop();
}

inline runabout_status report(bool passed, std::string_view message, Place place,
                              const runabout_value* expected = nullptr,
                              const runabout_value* actual = nullptr, std::string_view variety = {}) {
  const runabout_check check{sizeof check, passed ? 1 : 0, lend(place),  lend(message),
                             expected,     actual,         lend(variety)};
  return host->check(current, &check);
}

[[noreturn]] inline void fail(std::string_view message, Place place) {
  report(false, message, place);
  throw Stop();
}

/// Reports the exception being handled as a failure of the code declared at `place`.
inline runabout_status report_exception(Place place) {
  try {
    throw;
  } catch (const Skip&) {
    return RUNABOUT_OK;
  } catch (const Stop&) {
    return RUNABOUT_FAILED;
  } catch (const std::exception& exception) {
    return report(false, std::string("uncaught exception: ").append(exception.what()), place, nullptr,
                  nullptr, typeid(exception).name());
  } catch (...) {
    return report(false, "uncaught exception of an unknown type", place);
  }
}

/// Runs `body` as the callback `context`, letting no exception out.
template <typename Body>
runabout_status enter(runabout_context context, Place place, const Body& body) {
  const runabout_context outer = std::exchange(current, context);
  const void* outer_top = std::exchange(stack_top, __builtin_frame_address(0));
  runabout_status status = RUNABOUT_OK;
  try {
    body();
  } catch (...) {
    status = report_exception(place);
  }
  current = outer;
  stack_top = outer_top;
  return status;
}

}  // namespace detail
}  // namespace runabout::inline sdk
