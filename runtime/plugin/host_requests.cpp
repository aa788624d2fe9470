#include "execution/requests.hpp"
#include "http/form_data.hpp"
#include "plugin/host.hpp"
#include "support/percent.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

/// Refuses what is left of a path into which a number was put in the wrong way.
std::string path_from(const runabout_request& request) {
  std::vector<std::string> values;
  for (const Value& value : list_from(request.path_values)) values.push_back(plain_text(value));
  const std::string_view path = view(request.path);
  const std::string_view before_query = path.substr(0, path.find('?'));
  const bool has_code = std::ranges::any_of(trim(before_query), [](unsigned char c) { return c < ' '; });
  if (has_code || (values.empty() && before_query.find("{}") != std::string_view::npos)) {
    throw input_error(
        "bad_request", R"({}the path "{}" has {}; write {{"/posts/{{}}", id}}, with the braces)",
        place_from(request.place).prefix(), percent_encode(before_query, "/{}"),
        has_code ? "a control character, which is what += makes of a number" : "no value for its {}");
  }
  return values.empty() ? std::string(path) : fill_path(path, values);
}

RequestSpec spec_from(const runabout_request* lent) {
  const runabout_request request = read_sized(lent);
  return {.place = place_from(request.place),
          .actor = text_from(request.actor),
          .guard = text_from(request.guard),
          .method = text_from(request.method),
          .path = path_from(request),
          .query = fields_of(value_from(request.query)),
          .headers = fields_of(value_from(request.headers)),
          .session = object_from(request.session),
          .body_kind = kind_from<BodyKind>(request.body_kind, RUNABOUT_BODY_PAGE_FORM + 1),
          .body = value_from(request.body),
          .page = view(request.page),
          .page_headers = fields_of(value_from(request.page_headers)),
          .form = text_from(request.form),
          .referrer = text_from(request.referrer),
          .expected_error = request.expected_error,
          .follow_redirects = (request.flags & RUNABOUT_FOLLOW_REDIRECTS) != 0,
          .preparatory = (request.flags & RUNABOUT_PREPARATORY) != 0,
          .navigates = (request.flags & RUNABOUT_NAVIGATE) != 0};
}

void hand_over(Frame& frame, const std::vector<ReplyPointer>& replies,
               std::span<runabout_response* const> responses) {
  Loan& loan = frame.new_loan();
  for (std::size_t i = 0; i < replies.size(); ++i) write_sized(responses[i], loan.lend_reply(replies[i]));
}

void race(Frame& frame, const runabout_race& lent, std::array<runabout_response*, 2> responses) {
  hand_over(frame, run_race(frame.context(), race_from(lent), spec_from(lent.competitor)), responses);
}

}  // namespace

Race race_from(const runabout_race& lent) {
  return {text_from(lent.database), text_from(lent.table), spec_from(lent.request),
          std::max<std::int64_t>(lent.writes, 1),
          duration_from(lent.patience_ms == 0 ? 1000 : lent.patience_ms)};
}

void offer_requests(runabout_host& host) {
  offer<Scope::playing>(host.send, "send",
                        [](Frame& frame, const runabout_request* request, runabout_response* response) {
                          hand_over(frame, {send(frame.context(), spec_from(request))}, {&response, 1});
                        });
  offer<Scope::playing>(host.last_response, "last_response", [](Frame& frame, runabout_response* response) {
    hand_over(frame, {frame.context().last_reply()}, {&response, 1});
  });
  offer<Scope::in_trail>(host.send_together, "send_together",
                         [](Frame& frame, const runabout_request* const* requests, std::size_t count,
                            runabout_response* const* responses) {
                           std::vector<RequestSpec> specs;
                           for (const runabout_request* request : items(requests, count))
                             specs.push_back(spec_from(request));
                           hand_over(frame, send_together(frame.context(), specs), items(responses, count));
                         });
  offer<Scope::in_trail>(host.race, "race",
                         [](Frame& frame, const runabout_race* lent, runabout_response* first,
                            runabout_response* second) { race(frame, read_sized(lent), {first, second}); });
  offer<Scope::changing>(host.log_in, "log_in", [](Frame& frame, runabout_str actor, runabout_str guard) {
    log_in(frame.context(), view(actor), view(guard));
  });
  offer<Scope::changing>(host.log_out, "log_out", [](Frame& frame, runabout_str actor, runabout_str guard) {
    log_out(frame.context(), view(actor), view(guard));
  });
  offer<Scope::any>(host.resolve_url, "resolve_url",
                    [](Frame& frame, runabout_str base, runabout_str reference, runabout_value* url) {
                      const std::optional<std::string> whole = resolve_url(text_from(base), view(reference));
                      required(url) = frame.new_loan().lend(whole ? *whole : Value());
                    });
  offer<Scope::playing>(
      host.cookie, "cookie",
      [](Frame& frame, runabout_str actor, runabout_str guard, runabout_str name, runabout_value* value) {
        required(value) =
            frame.new_loan().lend(cookie_of(frame.context(), view(actor), view(guard), view(name)));
      });
}

}  // namespace runabout
