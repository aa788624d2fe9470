// The structs of the ABI that may grow, read and written at whatever size the plugin was built with.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>

#include "plugin/convert.hpp"

namespace runabout {

/// The size that a struct was first released with, and so the least that a plugin may give.
template <typename Struct>
inline constexpr std::size_t released_size = 0;

// NOLINTBEGIN(bugprone-macro-parentheses): it expands to a declaration
#define RUNABOUT_RELEASED_UP_TO(Struct, last_member)   \
  template <>                                          \
  inline constexpr std::size_t released_size<Struct> = \
      offsetof(Struct, last_member) + sizeof(Struct::last_member)
// NOLINTEND(bugprone-macro-parentheses)

// ABI 1. These lines stay as they are when a struct gains members.
RUNABOUT_RELEASED_UP_TO(runabout_journey, place);
RUNABOUT_RELEASED_UP_TO(runabout_step, teardown);
RUNABOUT_RELEASED_UP_TO(runabout_invariant, eventually_ms);
RUNABOUT_RELEASED_UP_TO(runabout_guard, authenticate);
RUNABOUT_RELEASED_UP_TO(runabout_actor, session);
RUNABOUT_RELEASED_UP_TO(runabout_csrf, page);
RUNABOUT_RELEASED_UP_TO(runabout_check, variety);
RUNABOUT_RELEASED_UP_TO(runabout_instance, trail);
RUNABOUT_RELEASED_UP_TO(runabout_sql, values);
RUNABOUT_RELEASED_UP_TO(runabout_request, form);
RUNABOUT_RELEASED_UP_TO(runabout_response, rejection);
RUNABOUT_RELEASED_UP_TO(runabout_race, patience_ms);
RUNABOUT_RELEASED_UP_TO(runabout_plugin, declare);

// Added since.
RUNABOUT_RELEASED_UP_TO(runabout_command, values);

#undef RUNABOUT_RELEASED_UP_TO

template <typename Struct>
bool has_valid_size(const Struct* lent) {
  static_assert(released_size<Struct> > 0, "name the struct's released size above");
  constexpr std::size_t implausible = 65536;
  return lent->struct_size >= released_size<Struct> && lent->struct_size < implausible;
}

/// How many bytes of the struct both sides know. Throws `Misuse`.
template <typename Struct>
std::size_t common_size(const Struct* lent) {
  const std::uint32_t size = required(lent).struct_size;
  if (has_valid_size(lent)) return std::min<std::size_t>(size, sizeof(Struct));
  throw Misuse(fmt::format("a struct_size is {}; set it to the struct's sizeof, {}", size, sizeof(Struct)));
}

/// A copy in which the members that an older plugin lacks are zero. What a newer plugin adds is ignored.
template <typename Struct>
Struct read_sized(const Struct* lent) {
  const std::size_t size = common_size(lent);
  Struct copy{};
  std::memcpy(&copy, lent, size);
  return copy;
}

/// Fills in the members that the plugin has room for, and keeps its `struct_size`.
template <typename Struct>
void write_sized(Struct* lent, Struct value) {
  const std::size_t size = common_size(lent);
  value.struct_size = lent->struct_size;
  std::memcpy(lent, &value, size);
}

}  // namespace runabout
