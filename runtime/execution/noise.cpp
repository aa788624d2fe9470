#include "execution/noise.hpp"

#include "support/text.hpp"

namespace runabout {
namespace {

/// A refused form often leaves a message in the session, which no page view of the journey need show.
bool holds_sessions(const Site& site) {
  const std::string name = lower_case(site.table);
  if (name.starts_with('/')) {
    const Path path(name);
    return (path.parent_path().filename() / path.filename()).native().find("session") != std::string::npos;
  }
  const bool is_key = name.find(':') != std::string::npos;
  return is_key ? name.find("session") != std::string::npos
                : name.ends_with("session") || name.ends_with("sessions");
}

}  // namespace

bool Noise::matters_to_invariants(const Site& site) const {
  return std::ranges::any_of(invariants_, [&](const SqlWords& query) { return site.is_read_by(query); });
}

void Noise::note_page_view(const Footprint& changed, bool follows_a_write) {
  ++views_;
  for (const auto& [site, size] : changed) {
    ++views_that_changed_[site];
    if (!follows_a_write) of_first_views_.insert(site);
  }
}

bool Noise::explains_bounce(const Footprint& changed) const {
  return std::ranges::all_of(
      changed, [&](const auto& each) { return explains(each.first) || of_logins_.contains(each.first); });
}

bool Noise::explains(const Footprint& changed) const {
  return std::ranges::all_of(changed,
                             [this](const Footprint::value_type& each) { return explains(each.first); });
}

bool Noise::explains(const Site& site) const {
  const auto views = views_that_changed_.find(site);
  const bool comes_with_any_request =
      views != views_that_changed_.end() && 2 * views->second > views_ && of_writes_.contains(site);
  return (comes_with_any_request || of_first_views_.contains(site) || holds_sessions(site) ||
          late_writes_.is_background(site)) &&
         !matters_to_invariants(site);
}

}  // namespace runabout
