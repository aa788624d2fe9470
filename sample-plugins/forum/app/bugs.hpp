// The bugs that can be planted in the forum. None shows when things happen in the usual order.
#pragma once

#include <set>
#include <string>

namespace forum {

enum class Bug {
  revote,            ///< A changed vote is added to the score, and the old one stays in it.
  lost_refund,       ///< Replies that go with their post are not given back to their authors' quotas.
  stale_pin,         ///< Retitling a post misses the title that its community has cached.
  unlock_archived,   ///< Unlocking brings an archived post back.
  reply_to_deleted,  ///< A deleted post still takes replies.
  tenant_count,      ///< A community's count of posts includes those of the others.
  day_rollover,      ///< A reply is given back to today's quota, whichever day it came out of.
};

using Bugs = std::set<Bug>;

/// Reads "all", "none", or names such as "revote,stale-pin". Throws if a name is unknown.
Bugs parse_bugs(const std::string& names);

}  // namespace forum
