// What sending a request needs from its surroundings.
#pragma once

#include <memory>

#include "app/clock.hpp"
#include "browser/accounts.hpp"
#include "http/client.hpp"
#include "http/url.hpp"
#include "support/error.hpp"

namespace runabout {

struct Reply {
  Exchange exchange;
  bool is_to_write = false;  ///< Its request writes, or was redirected from one that does.
  bool is_preparatory = false;
  bool joins_previous = false;          ///< It was sent together with the one before.
  std::string rejection;                ///< Empty if it is none.
  bool judged = false;                  ///< A judge decided, rather than the status.
  std::optional<Problem> misdirection;  ///< What is wrong with the settings, should a failure follow it.
};
using ReplyPointer = std::shared_ptr<const Reply>;

/// Whoever the requests are sent for.
class BrowserHost {
 public:
  virtual ~BrowserHost() = default;

  /// Throws an input error if no request may be sent.
  virtual const BaseUrl& base_url() const = 0;

  /// For a request that leaves now.
  virtual Duration time_left() const = 0;

  /// A text rejects the reply, null leaves it to the status, and anything else accepts it.
  virtual Value judge(const ReplyPointer& reply) = 0;

  /// An object with the "headers" and "cookies" to add to the request that `subject` describes.
  virtual Value authenticate(const Guard& guard, Object subject) = 0;

  /// Another spelling of an actor's secret.
  virtual void note_secret(const std::string& secret) = 0;

  /// For each request, redirects included: before the wait, and then one of the next two.
  virtual void note_request() = 0;
  virtual void note_response(const ReplyPointer& unjudged) = 0;
  virtual void note_no_response(const ReplyPointer& unanswered, TransportError::Cause cause) = 0;

  /// The reply that the sender gets, judged and with redirects followed.
  virtual void note_final_reply(const ReplyPointer& reply) = 0;

  /// Whether the latest request that was not preparatory changed more than a page view does.
  virtual bool latest_request_wrote() const = 0;
};

/// The browser of one instance. It owns nothing.
struct Browser {
  const Accounts& accounts;
  BrowserState& state;
  Clock& clock;
  Transport& transport;
  BrowserHost& host;
};

}  // namespace runabout
