#include "report/mask.hpp"

#include "report/formats.hpp"
#include "samples.hpp"

namespace runabout {
namespace {

TEST(Mask, FindsSecretsByTheirPlace) {
  for (const char* text : {
           R"({"user": {"newPassword": "zq"}})",
           R"({"password": "a\"zq"})",
           R"({"body": "{\"api_key\":\"zq\"}"})",
           R"({"access_token": "cut short zq)",
           R"({"tokens": ["zq1234567890ab"]})",
           "a=1&user%5Bpassword%5D=a%26zq&b=2",
           "/login?next=%2Freset%3Ftoken%3Dzq",
           "postgres://app:zq@localhost/db",
           R"(<input value='zq' type=hidden name="csrfmiddlewaretoken">)",
           R"(<meta name="csrf-token" content="zq">)",
           R"(<div data-page="{&quot;csrf&quot;:&quot;zq&quot;}">)",
           "<password>zq</password>",
           R"(Parameters: {"password_confirmation"=>"zq"})",
           "UPDATE users SET password_hash = 'zq'",
           "DB_PASSWORD: zq",
           "> Authorization: token zq",
           "Cookie: lang=en; visit=zq",
           "sent Bearer zq1",
           "got eyJhbGc.eyJzq.zq",
       }) {
    const std::string once = masked(text, {});
    EXPECT_THAT(once, Not(HasSubstr("zq"))) << text;
    EXPECT_EQ(masked(once, {}), once);
  }
}

TEST(Mask, LeavesOrdinaryTextAlone) {
  for (const char* text : {"a tested app passes", "token_count=12345 key=ABC session_id=3",
                           "password.cpp:1234: bad token: expired",
                           R"({"password": ["is too short"], "token": null})", "http://localhost:8080/a@b"}) {
    EXPECT_EQ(masked(text, {"", "a", "app", "test"}), text);
  }
  EXPECT_EQ(masked(R"(b'{"password":"one\\"two"}')", {}).find("two"), std::string::npos);
  EXPECT_EQ(masked("password=password&x=1", {"password"}), "password={{SECRET_PASSWORD}}&x=1");
}

TEST(Mask, KnowsASecretInEachEncoding) {
  for (const char* spelling :
       {"p@ss w/\"rdé!", "p%40ss+w%2F%22rd%C3%A9%21", "p@ss%20w%2f%22rd%c3%a9!", R"(p@ss w\/\"rd\u00e9!)",
        "p@ss w&#x2F;&quot;rd&#233;!", "p%2540ss%2520w/%2522rdé!",
        "cEBzcyB3LyJyZMOpIQ==", "7040737320772f227264c3a921"}) {
    EXPECT_EQ(masked(std::string("(") + spelling + ")", {"p@ss w/\"rdé!"}), "({{SECRET_VALUE}})") << spelling;
  }
  EXPECT_EQ(masked("got 0123456789...", {"0123456789abcdef"}), "got {{SECRET_VALUE}}...");
  EXPECT_EQ(masked("password=correct horse, correct?", {"correct horse"}),
            "password={{SECRET_PASSWORD}}, correct?");
}

TEST(Mask, ASecretFoundOnceIsGoneFromEveryFormat) {
  const std::string all = "zq-bearer zq-cookie zq-column zq-part zq-basic zq-setting";
  Exchange exchange = post("/x?echo=zq-bearer", all, {200, {{"Set-Cookie", "sid=zq-cookie; Path=/"}}, all});
  exchange.request.headers = {{"authorization", "Bearer zq-bearer"},
                              {"Proxy-Authorization", "Basic YW5hOnpxLWJhc2lj"}};
  exchange.request.parts = {{"password", "zq-part"}};
  Result result = failed_after({exchange});
  RunResult& run = result.runs[0];
  ReportedFailure& reported = run.failures[0];
  reported.changes = {{.columns = {"passwd", "name", "value"},
                       .rows = {{{}, {"zq-column", "smtp_password", Blob{"zq-setting"}}}}}};
  reported.failure.message = reported.app_log = reported.trail.executions[0].no_effect = all;
  run.notes = run.unmet_effects = reported.trail.executions[0].shown = {all};
  run.coverage.steps[0].no_effect[all] = 1;
  run.trails = {reported.trail};
  result.error = run.error = {{Blame::input, "x", all}, reported.trail};

  result = masked(result, {});
  for (const Format& format : formats()) {
    EXPECT_THAT(format.render(result), testing::AllOf(Not(HasSubstr("zq-")), Not(HasSubstr("YW5h"))))
        << format.name;
  }
  EXPECT_THAT(result.error->problem.message, testing::StartsWith("{{SECRET_ANA_TOKEN}} {{SECRET_ANA_SID}} "));
}

TEST(Mask, KeepsNamesAndCommands) {
  ReportedFailure reported = drifted_score();
  reported.failure.message = R"(step "vote" sent vote)";
  const ReportedFailure after =
      masked(failed_with(reported), {"vote", "publish", "replay"}).runs[0].failures[0];
  EXPECT_EQ(after.failure.message, R"(step "vote" sent {{SECRET_VALUE}})");
  EXPECT_EQ(after.trail.executions[0].step, "publish");
  EXPECT_EQ(after.artifact, reported.artifact);
  EXPECT_EQ(after.replay_command, reported.replay_command);
}

}  // namespace
}  // namespace runabout
