// A function that is called after the code that wrote it has returned.
#pragma once

#include <functional>
#include <runabout/value.hpp>
#include <type_traits>

namespace runabout::inline sdk::detail {

/// Whether those bytes hold the address of a local variable of the callback that is running.
[[gnu::noinline]] inline bool points_at_locals(const void* object, std::size_t size) {
  for (std::size_t at = 0; at + sizeof(void*) <= size; at += sizeof(void*)) {
    const void* word = nullptr;
    __builtin_memcpy(static_cast<void*>(&word), static_cast<const char*>(object) + at, sizeof word);
    if (std::less<>()(__builtin_frame_address(0), word) && std::less<>()(word, stack_top)) return true;
  }
  return false;
}

template <typename Signature, bool IsDeclared = true>
class Kept;

/// The type of a parameter that refuses a lambda whose references would dangle. One that holds a reference
/// has no standard layout; so has one with a `Value`, but that is not trivial to copy. What a step defers may
/// well capture the context, so there the addresses decide.
template <typename Result, typename... Args, bool IsDeclared>
class Kept<Result(Args...), IsDeclared> : public std::function<Result(Args...)> {
 public:
  Kept(std::nullptr_t = nullptr) {}

  template <typename Function>
    requires std::is_invocable_r_v<Result, Function&, Args...>
  Kept(Function callable, Place place = Place()) {
    static_assert(!std::is_void_v<Result> || !std::is_same_v<std::invoke_result_t<Function&, Args...>, bool>,
                  "runabout: nothing reads the bool that this returns; write ctx.expect(condition)");
    if constexpr (!std::is_standard_layout_v<Function> && std::is_trivially_copyable_v<Function>) {
      static_assert(
          !IsDeclared,
          "runabout: this lambda captures by reference, but runs when the journey's variables are gone; "
          "write [=], and share what changes through ctx.remember");
      if (points_at_locals(&callable, sizeof callable)) refuse(place);
    }
    std::function<Result(Args...)>::operator=(std::move(callable));
  }

 private:
  [[noreturn]] static void refuse(Place place) {
    abort(
        prefix(place) +
        "this lambda captures a variable by reference, but runs when that is gone; write [=], and share what "
        "changes through ctx.remember");
  }
};

}  // namespace runabout::inline sdk::detail
