#include <gtest/gtest.h>
#include <deque>

#include "browser/send.hpp"
#include "trail/trail_failure.hpp"

namespace runabout {
namespace {

/// Answers with `responses` in turn, and then with 200.
struct FakeApp final : Transport {
  Response send(const Request& request, Duration) override {
    requests.push_back(request);
    if (is_down) throw TransportError(TransportError::Cause::refused, "refused");
    if (responses.empty()) return {200};
    Response next = std::move(responses.front());
    responses.pop_front();
    return next;
  }

  std::string header(std::size_t request, std::string_view name) const {
    const std::string* value = find_header(requests.at(request).headers, name);
    return value ? *value : "";
  }

  std::deque<Response> responses;
  std::vector<Request> requests;
  bool is_down = false;
};

struct FakeHost final : BrowserHost {
  const BaseUrl& base_url() const override { return url; }
  Duration time_left() const override { return {}; }
  Value judge(const ReplyPointer&) override { return judgement; }
  Value authenticate(const Guard&, Object) override { return credentials; }
  void note_secret(const std::string&) override {}
  void note_request() override {}
  void note_response(const ReplyPointer&) override {}
  void note_no_response(const ReplyPointer&, TransportError::Cause) override { ++unanswered; }
  void note_final_reply(const ReplyPointer&) override {}
  bool latest_request_wrote() const override { return wrote; }

  BaseUrl url{"http://localhost:1"};
  Value judgement;
  Value credentials;
  int unanswered = 0;
  bool wrote = false;
};

class Send : public testing::Test {
 protected:
  ReplyPointer post(const std::string& actor = "") {
    return send({accounts, state, clock, app, host},
                {.actor = actor, .method = "POST", .path = "/posts", .follow_redirects = true});
  }

  void add_ana(const Guard& guard) {
    accounts.guards.push_back(guard);
    accounts.actors.push_back({"ana", {{guard.name, "ana", "pw"}}});
  }

  Accounts accounts;
  BrowserState state;
  Clock clock{{}};
  FakeApp app;
  FakeHost host;
};

TEST_F(Send, KeepsEachActorsCookiesApart) {
  app.responses = {{200, {{"Set-Cookie", "id=1"}}}};
  for (const char* actor : {"ana", "ben", "ana"}) post(actor);
  EXPECT_EQ(app.header(1, "Cookie"), "");
  EXPECT_EQ(app.header(2, "Cookie"), "id=1");
}

TEST_F(Send, FollowsSeeOtherWithAGet) {
  app.responses = {{303, {{"Location", "/posts/1"}}}};
  const Request last = post()->exchange.request;
  EXPECT_EQ(last.method + " " + last.url, "GET http://localhost:1/posts/1");
}

TEST_F(Send, FollowsNoRedirectToAnotherOrigin) {
  app.responses = {{302, {{"Location", "http://localhost:2/"}}}};
  EXPECT_EQ(post()->exchange.response.status, 302);
}

TEST_F(Send, GivesUpOnEndlessRedirects) {
  app.responses.assign(30, {302, {{"Location", "/again"}}});
  EXPECT_THROW(post(), TrailFailure);
}

TEST_F(Send, TakesAClientErrorAsARejection) {
  app.responses = {{409}};
  EXPECT_EQ(post()->rejection, "rejected with 409");
}

TEST_F(Send, FailsOnAServerError) {
  app.responses = {{500}};
  EXPECT_THROW(post(), TrailFailure);
}

TEST_F(Send, LetsAJudgeOverruleTheStatus) {
  app.responses = {{500}};
  host.judgement = std::string("sold out");
  EXPECT_EQ(post()->rejection, "sold out");
}

TEST_F(Send, RecordsARequestThatGotNoResponse) {
  app.is_down = true;
  EXPECT_THROW(post(), TrailFailure);
  EXPECT_EQ(host.unanswered, 1);
}

TEST_F(Send, AddsWhatTheAuthenticatorAnswers) {
  add_ana({Guard::Kind::authenticator, "signed"});
  host.credentials = Object{{"headers", Object{{"X-Signature", std::string("abc")}}}};
  post("ana");
  EXPECT_EQ(app.header(0, "X-Signature"), "abc");
}

TEST_F(Send, LogsInThroughTheFormOnce) {
  add_ana({Guard::Kind::form, "web", "/login", "user", "password"});
  app.responses = {{200, {}, R"(<form method="post"><input name="user"><input name="password"></form>)"}};
  post("ana");
  post("ana");
  ASSERT_EQ(app.requests.size(), 4);
  EXPECT_EQ(app.requests[1].body, "user=ana&password=pw");
}

TEST_F(Send, FetchesACsrfTokenBeforeAWrite) {
  accounts.csrf = {.name = "csrf", .header = "X-Csrf"};
  app.responses = {{200, {{"Set-Cookie", "csrf=abc"}}}};
  post();
  EXPECT_EQ(app.header(1, "X-Csrf"), "abc");
}

}  // namespace
}  // namespace runabout
