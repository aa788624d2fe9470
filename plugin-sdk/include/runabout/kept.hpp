// A function that is called after the code that wrote it has returned.
#pragma once

#include <functional>
#include <new>
#include <runabout/value.hpp>
#include <type_traits>

namespace runabout::inline sdk::detail {

/// Whether those bytes hold the address of a local variable of the callback that is running.
[[gnu::noinline]] inline bool points_at_locals(const void* object, std::size_t size,
                                               const void* stack_bottom) {
  for (std::size_t at = 0; at + sizeof(void*) <= size; at += sizeof(void*)) {
    const void* word = nullptr;
    __builtin_memcpy(static_cast<void*>(&word), static_cast<const char*>(object) + at, sizeof word);
    if (std::less<>()(stack_bottom, word) && std::less<>()(word, stack_top)) return true;
  }
  return false;
}

/// Looks at a copy, made on zeros so that nothing left in unused bytes passes for an address.
template <typename Function>
[[gnu::noinline]] bool refers_to_locals(const Function& function) {
  alignas(Function) unsigned char zeros[sizeof(Function)] = {};  // NOLINT(modernize-avoid-c-arrays)
  void* volatile room = zeros;                                   // or the optimiser drops the zeros
  const Function* copy = new (room) Function(function);
  const bool refers = points_at_locals(copy, sizeof(Function), __builtin_frame_address(0));
  copy->~Function();
  return refers;
}

template <typename Signature, bool IsDeclared = true>
class Kept;

/// The type of a parameter that refuses a lambda whose references would dangle. One that holds a reference
/// has no standard layout. If it is also trivial to copy, that settles it as it compiles; otherwise a capture
/// by value may be the cause, so its bytes decide. Only those decide for what a step defers, since that may
/// well capture the context.
template <typename Result, typename... Args, bool IsDeclared>
class Kept<Result(Args...), IsDeclared> : public std::function<Result(Args...)> {
 public:
  Kept(std::nullptr_t = nullptr) {}

  template <typename Function>
    requires std::is_invocable_r_v<Result, Function&, Args...>
  Kept(Function callable, Place place = Place()) {
    static_assert(!std::is_void_v<Result> || !std::is_same_v<std::invoke_result_t<Function&, Args...>, bool>,
                  "runabout: nothing reads the bool that this returns; write ctx.expect(condition)");
    if constexpr (!std::is_standard_layout_v<Function>) {
      static_assert(
          !IsDeclared || !std::is_trivially_copyable_v<Function>,
          "runabout: this lambda captures by reference, but runs when the journey's variables are gone; "
          "write [=], and share what changes through ctx.remember");
      if (refers_to_locals(callable)) refuse(place);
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
