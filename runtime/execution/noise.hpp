// What changes in the app's stores although no user has done anything: sessions, caches, view counts.
#pragma once

#include <set>

#include "state/settling.hpp"

namespace runabout {

class Noise {
 public:
  /// The reference outlives it.
  explicit Noise(const LateWrites& late_writes) : late_writes_(late_writes) {}

  /// What an invariant reads is never noise.
  void note_invariant(std::string_view sql) { invariants_.emplace_back(sql); }
  bool knows_invariants() const { return !invariants_.empty(); }
  bool matters_to_invariants(const Site& site) const;

  /// After a write, what lands may be that write's late part. So it counts only if most views bring it, and
  /// writes do too.
  void note_page_view(const Footprint& changed, bool follows_a_write);
  void note_write(const Footprint& changed) { add(of_writes_, changed); }
  void note_login(const Footprint& changed) { add(of_logins_, changed); }

  /// Whether the end of a session could account for it.
  bool explains_bounce(const Footprint& changed) const;

  bool explains(const Footprint& changed) const;
  bool explains(const Site& site) const;

 private:
  const LateWrites& late_writes_;
  std::vector<SqlWords> invariants_;
  std::set<Site> of_first_views_;
  std::uint64_t views_ = 0;
  std::map<Site, std::uint64_t> views_that_changed_;
  Footprint of_writes_;
  Footprint of_logins_;
};

}  // namespace runabout
