#include "browser/quoting.hpp"

#include "http/page.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

std::string gist_of(const Response& response) {
  if (!is_html(response.headers)) return response.body;
  try {
    return Page(text_of(response).substr(0, max_page_bytes)).visible_text();
  } catch (const Error&) {
    return response.body;  // a page that cannot be parsed must not hide the failure
  }
}

std::string describe(const Exchange& exchange) {
  const Request& request = exchange.request;
  const Response& response = exchange.response;
  if (response.status == 0) return fmt::format("{} {} got no response", request.method, request.url);
  const std::string text = fmt::format("{} {} answered {}", request.method, request.url, response.status);
  if (const std::string* location = response.redirect()) return text + ", redirecting to " + *location;
  const std::string gist = abbreviate(fold_space(gist_of(response).substr(0, 65536)), 300);
  return gist.empty() ? text : text + ": " + gist;
}

std::string label_of(const Exchange& exchange) {
  const bool has_failed = exchange.response.status == 0 || exchange.response.status >= 500;
  return fmt::format("{}{}", exchange.actor.empty() ? "a guest" : exchange.actor,
                     has_failed ? " (failed)" : "");
}

}  // namespace

std::string quote_replies(const std::vector<ReplyPointer>& replies) {
  const bool are_several = replies.size() > 1;
  std::string text = are_several ? "\nsent together:" : "";
  for (const ReplyPointer& reply : replies) {
    if (reply->judged && !reply->rejection.empty()) text += "\nrejected: " + reply->rejection;
    if (are_several) {
      text += fmt::format("\n  by {}: {}", label_of(reply->exchange), describe(reply->exchange));
    } else if (reply->exchange.response.status != 0) {
      text += "\nlast response: " + describe(reply->exchange);
    }
  }
  return text;
}

}  // namespace runabout
