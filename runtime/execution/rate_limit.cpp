#include "execution/rate_limit.hpp"

#include "browser/send.hpp"
#include "trail/problems.hpp"

namespace runabout {

void RateLimit::note(const Reply& reply, std::uint64_t trail, std::uint64_t checks) {
  const bool is_refused = reply.exchange.response.status == 429 && !reply.rejection.empty();
  if (!is_refused && refused_in_.empty()) return;
  const std::string endpoint = endpoint_of(reply.exchange.request);
  if (!is_refused) {
    refused_in_.erase(endpoint);
  } else if (refused_in_.emplace(endpoint, trail).first->second != trail) {
    lasting_ = {endpoint, checks};
  }
}

void RateLimit::judge(Outcome& outcome) {
  const std::optional<Refusal> refusal = std::exchange(lasting_, std::nullopt);
  if (refusal && (outcome.failure || outcome.checks == refusal->checks))
    outcome.error = rate_limited(refusal->endpoint + " still answers 429 after a reset");
}

}  // namespace runabout
