#include "state/server/manifest.hpp"

#include <array>

#include "state/snapshot_errors.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

constexpr std::array<std::pair<const char*, Named Manifest::*>, 5> sections{{
    {"definitions", &Manifest::definitions},
    {"inventory", &Manifest::inventory},
    {"shadows", &Manifest::shadows},
    {"signatures", &Manifest::signatures},
    {"counters", &Manifest::counters},
}};

}  // namespace

std::string Manifest::encode() const {
  Object root;
  for (const auto& [title, section] : sections) {
    Object members;
    for (const auto& [name, text] : this->*section) members.push_back({name, text});
    root.push_back({title, std::move(members)});
  }
  if (taken) root.push_back({"taken", *taken});
  return to_json(root);
}

Manifest Manifest::decode(std::string_view text, const Address& database) {
  const auto damaged = [&] { return DamagedSnapshot("of " + database.display()); };
  Value root;
  try {
    root = parse_json(text);
  } catch (const Error&) {
    throw damaged();
  }
  Manifest manifest;
  for (const auto& [title, section] : sections) {
    const Value* members = root.find(title);
    if (!members || !members->as<Object>()) throw damaged();
    for (const auto& [name, value] : *members->as<Object>()) (manifest.*section)[name] = plain_text(value);
  }
  if (const Value* taken = root.find("taken")) manifest.taken = parse_integer(plain_text(*taken));
  return manifest;
}

}  // namespace runabout
