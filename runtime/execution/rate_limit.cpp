#include "execution/rate_limit.hpp"

#include "browser/send.hpp"
#include "trail/problems.hpp"

namespace runabout {

void RateLimit::note(const Reply& reply, std::uint64_t trail, std::uint64_t checks) {
  if (std::exchange(trail_, trail) != trail) writes_ = 0;
  if (lasting_ && lasting_->checks == checks) lasting_->went_unchecked = true;
  constexpr std::size_t most_endpoints = 10'000;  // paths may hold drawn words, and memory must stay flat
  if (endpoints_.size() == most_endpoints) endpoints_.clear();

  const std::string name = endpoint_of(reply.exchange.request);
  Endpoint& endpoint = endpoints_[name];
  if (reply.exchange.response.status != 429 || reply.rejection.empty()) {
    endpoint = {.most_writes_before = std::max(endpoint.most_writes_before, writes_)};
    if (reply.is_to_write && reply.rejection.empty()) ++writes_;
    return;
  }
  const bool was_refused_before = std::exchange(endpoint.refused_in, trail).value_or(trail) != trail;
  if (was_refused_before && writes_ <= endpoint.most_writes_before && !lasting_) lasting_ = {name, checks};
}

void RateLimit::judge(Outcome& outcome) {
  const std::optional<Refusal> refusal = std::exchange(lasting_, std::nullopt);
  if (refusal && (outcome.failure || refusal->went_unchecked || outcome.checks == refusal->checks))
    outcome.error = rate_limited(refusal->endpoint + " still answers 429 after a reset");
}

}  // namespace runabout
