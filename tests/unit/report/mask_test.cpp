#include "report/mask.hpp"

#include <csignal>

#include "report/formats.hpp"
#include "samples.hpp"
#include "support/interrupt.hpp"
#include "support/secret_names.hpp"

namespace runabout {
namespace {

std::string hide(std::string_view text, std::vector<std::string> given = {}, Voice voice = Voice::app) {
  Secrets secrets;
  secrets.given = std::move(given);
  return secrets.mask(text, {voice});
}

Result hide_all(Result result, std::vector<std::string> given = {}) {
  Secrets secrets;
  secrets.given = std::move(given);
  return masked(std::move(result), secrets);
}

void expect_hidden(const std::string& text) {
  const std::string once = hide(text);
  EXPECT_THAT(once, Not(HasSubstr("zq"))) << text;
  EXPECT_EQ(hide(once), once);
}

TEST(Mask, FindsSecretsByTheirPlace) {
  for (const char* text : {
           R"({"user": {"newPassword": "zq"}})",
           R"({"password": "a\"zq"})",
           R"(b'{"password":"one\\"zq"}')",
           R"({"body": "{\"api_key\":\"zq\"}"})",
           R"({"access_token": "cut short zq)",
           R"({"tokens": ["zq1234567890ab"]})",
           R"({"recovery_codes": ["zq-1", "zq-2"]})",
           R"({"credentials": [{"a": "zq1234567890ab"}, {"b": "zq0987654321ab"}]})",
           R"([{"value": "zq {1}", "id": 3, "name": "smtp_password"}])",
           "a=1&user%5Bpassword%5D=a%26zq&b=2",
           "/login?next=%2Freset%3Ftoken%3Dzq",
           "postgres://app:zq@localhost/db",
           "https://zq1234567890ab@errors.example/1",
           R"(<input value='zq' type=hidden name="csrfmiddlewaretoken">)",
           R"(<input name=p type=password value=zq>)",
           R"({"html": "<input name=a value=b><input name=\"_token\" value=\"zq\">"})",
           R"(<meta name="csrf-token" content="zq">)",
           "<textarea id=a name=ssh_private_key>\nzq\nzq</textarea>",
           R"(<div data-page="{&quot;csrf&quot;:&quot;zq&quot;}">)",
           "<password>zq</password>",
           R"(Parameters: {"password_confirmation"=>"zq"})",
           "UPDATE users SET password_hash = 'zq'",
           "DB_PASSWORD: zq",
           "token_for_ci=zq1234567890ab",
           "> Authorization: token zq",
           "Cookie: lang=en; visit=zq",
           "sent Bearer zq1",
       }) {
    expect_hidden(text);
  }
}

TEST(Mask, FindsSecretsInCommands) {
  for (const char* text :
       {"app --client-secret zq --port 1", "app -token=zq", "app --password 'a zq'", "API_KEY=zq app",
        "mariadb-dump -u app -pzq db", "mysql -p'zq 1' db", "redis-cli -n 2 -a zq flushdb",
        "curl -su admin:zq localhost", "curl -H 'X-Api-Key: zq' localhost", "sshpass -p zq ssh a"}) {
    expect_hidden(text);
  }
}

TEST(Mask, KnowsTheShapesOfKeys) {
  const std::string tail = "zq3Xv8Lm2Rt7Bn4Kp9Wd5Hs1Jc6Fg0YaQe8U";
  for (const char* prefix :
       {"ghs_", "github_pat_", "glpat-", "xoxb-", "sk_live_", "sk-proj-", "npm_", "AIza", "eyJa.eyJ"})
    expect_hidden("got " + (prefix + tail));
  const std::string lines = tail + tail + '\n' + tail + tail + "\nzq==\n";
  const auto edge = [](const std::string& word) { return "-----" + word + " RSA PRIVATE KEY-----\n"; };
  EXPECT_EQ(hide("a " + edge("BEGIN") + lines + edge("END") + 'b'), "a {{SECRET_PRIVATE_KEY}}\nb");
  expect_hidden(lines + edge("END"));
  expect_hidden(edge("BEGIN") + tail + "...");
}

TEST(Mask, LeavesOrdinaryTextAlone) {
  for (const char* text :
       {"a tested app passes", "token_count=12345 key=ABC session_id=3",
        "password.cpp:1234: bad token: expired", R"({"password": ["is too short"], "token": null})",
        "http://localhost:8080/a@b",
        R"({"key": "editor.fontSize", "code": "too_many_requests", "token_expires": "2030-01-02T03:04:05Z"})",
        R"({"name": "Reset your password", "content": "Open the link"})", "Wrong password: please try again",
        R"(<a accesskey="n"><code>MAX_DEPTH=1024</code>)", "Token::parse(a) and a Bearer token.",
        "mkdir -p tmp && mysql -p -P3306; psql -p 5432",
        R"(app --password "$DB_PASSWORD" --token {db} --no-password --quiet)",
        "npm_config_registry_is_a_long_name",
        "<input type=password name=password> password authentication failed for postgres://localhost"}) {
    EXPECT_EQ(hide(text, {"", "a", "app", "test", "password", "postgres"}), text);
  }
}

TEST(Mask, APasswordThatIsAWordGoesOnlyWhereItIsAValue) {
  EXPECT_EQ(hide("password=password&x=1", {"password"}), "password={{SECRET_PASSWORD}}&x=1");
  EXPECT_EQ(hide("p=admin&note=an+admin", {"admin"}, Voice::user), "p={{SECRET_VALUE}}&note=an+admin");
  EXPECT_EQ(hide("the guard \"guard\" of step \"guard\"\nlog: a guard", {"guard"}, Voice::ours),
            "the guard \"{{SECRET_VALUE}}\" of step \"guard\"\nlog: a {{SECRET_VALUE}}");
  const std::string advice = "write postgres://USER:PASSWORD@HOST, or add --param password=VALUE";
  EXPECT_EQ(hide(advice, {}, Voice::ours), advice);
}

TEST(Mask, KnowsASecretInEachEncoding) {
  for (const char* spelling :
       {"p@ss w/\"rdé!", "p%40ss+w%2F%22rd%C3%A9%21", "p@ss%20w%2f%22rd%c3%a9!", R"(p@ss w\/\"rd\u00e9!)",
        "p@ss w&#x2F;&quot;rd&#233;!", "p%2540ss%2520w/%2522rdé!",
        "cEBzcyB3LyJyZMOpIQ==", "7040737320772f227264c3a921"}) {
    EXPECT_EQ(hide(std::string("(") + spelling + ")", {"p@ss w/\"rdé!"}), "({{SECRET_VALUE}})") << spelling;
  }
  EXPECT_EQ(hide(R"(got a%41\"b!)", {R"(a%41"b!)"}), "got {{SECRET_VALUE}}");
  EXPECT_EQ(hide("got 0123456789...", {"0123456789abcdef"}), "got {{SECRET_VALUE}}...");
  EXPECT_EQ(hide("password=correct horse, correct?", {"correct horse"}),
            "password={{SECRET_PASSWORD}}, correct?");
}

TEST(Mask, TwoSecretsNeverShareAPlaceholder) {
  EXPECT_EQ(hide("0123456789z 0123456789a a+b+c a b c",
                 {"0123456789", "0123456789a", "0123456789b", "a b c", "a+b+c"}),
            "{{SECRET_VALUE}}z {{SECRET_VALUE_2}} {{SECRET_VALUE_3}} {{SECRET_VALUE_4}}");
  EXPECT_EQ(hide("token=zq1 token={{SECRET_TOKEN}}"), "token={{SECRET_TOKEN_2}} token={{SECRET_TOKEN}}");
}

TEST(Mask, ATableHintsAtWhatItsCellsHold) {
  const std::vector<std::string> columns{"id", "user_id", "label", "value", "made"};
  const Row row{"zq1234567890ab", "550e8400-e29b-41d4", "deploy.runName", "zq", "2030-01-02T03:04:05Z"};
  ReportedFailure reported = drifted_score();
  reported.changes = {{.table = "api_keys", .columns = columns, .rows = {{{}, row}}},
                      {.table = "tags", .columns = {"value"}, .rows = {{{}, {"blue"}}}}};
  reported.failure.message = "stored " + display_cell("api_keys", columns, row, 3);
  const ReportedFailure after = hide_all(failed_with(reported)).runs[0].failures[0];
  EXPECT_EQ(after.changes[0].rows[0].after,
            (Row{"{{SECRET_API_KEY_ID}}", row[1], row[2], "{{SECRET_API_KEY_VALUE}}", row[4]}));
  EXPECT_EQ(after.changes[1].rows[0].after, Row{"blue"});
  EXPECT_EQ(after.failure.message, R"(stored "{{SECRET_API_KEY_VALUE}}")");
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
  reported.failure.message = reported.failure.check = reported.app_log =
      reported.trail.executions[0].no_effect = all;
  run.notes = run.unmet_effects = reported.trail.executions[0].shown = {all};
  run.coverage.steps[0].no_effect[all] = 1;
  run.trails = {reported.trail};
  result.error = run.error = {{Blame::input, "x", all}, reported.trail};

  result = hide_all(result);
  for (const Format& format : formats()) {
    EXPECT_THAT(format.render(result), testing::AllOf(Not(HasSubstr("zq-")), Not(HasSubstr("YW5h"))))
        << format.name;
  }
  EXPECT_THAT(result.error->problem.message, testing::StartsWith("{{SECRET_ANA_TOKEN}} {{SECRET_ANA_SID}} "));
}

TEST(Mask, KeepsNamesAndCommands) {
  const ReportedFailure reported = drifted_score();
  const ReportedFailure after =
      hide_all(failed_with(reported), {"vote", "publish", "replay"}).runs[0].failures[0];
  EXPECT_EQ(after.failure.step, "vote");
  EXPECT_EQ(after.trail.executions[0].step, "publish");
  EXPECT_EQ(after.artifact, reported.artifact);
  EXPECT_EQ(after.replay_command, reported.replay_command);
}

TEST(MaskDeathTest, AfterASignalALongTextIsCutShortAndStillMasked) {
  const auto interrupted = [] {
    catch_interrupts();
    std::raise(SIGINT);
    Secrets secrets;
    const std::string shown = masked("token=zq1 " + std::string(3 * longest_uninterrupted, ' '), secrets);
    std::exit(shown.starts_with("token={{SECRET_TOKEN}} ") && shown.size() < 2 * longest_uninterrupted ? 0
                                                                                                       : 1);
  };
  EXPECT_EXIT(interrupted(), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace runabout
