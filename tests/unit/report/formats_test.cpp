// The files that other programs read, checked with those programs.
#include "report/formats.hpp"

#include <cstdlib>

#include "report/mask.hpp"
#include "samples.hpp"
#include "support/files.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

/// What a shell command prints in a folder where `report` is the file "report", and its exit code unless 0.
std::string output_of(const std::string& command, const std::string& report) {
  const TemporaryFolder folder;
  write_file(folder.path() / "report", report);
  const std::string line = fmt::format("cd {} && {{ {} || echo exit $?; }} >out 2>&1",
                                       shell_quote(folder.path().string()), command);
  EXPECT_EQ(std::system(line.c_str()), 0);
  return read_file(folder.path() / "out", 1 << 20);
}

TEST(Junit, IsWellFormedWhateverTheTextAndCountsChecks) {
  EXPECT_EQ(
      output_of("xmllint --xpath 'concat(/*/@tests, /*/@failures, /*/@errors, //property/@value)' report",
                junit_report(awkward_result())),
      "21112\n");
}

TEST(Junit, NoTwoCasesShareAName) {
  ReportedFailure failure = drifted_score();
  failure.failure = {.name = "pay", .step = "pay", .check = "a.cpp:1"};
  Result result = failed_with(failure);
  failure.failure.check = "a.cpp:2";
  result.runs[0].failures.insert(result.runs[0].failures.end(), 2, failure);
  result.runs.insert(result.runs.end(), 2, passing_run());
  EXPECT_EQ(output_of("xmllint --xpath '//testcase/@name | //testcase[not(*)]/@classname' report",
                      replace_all(junit_report(result), "&quot;", "")),
            R"x( name="step pay failed: a.cpp:1"
 name="step pay failed: a.cpp:2"
 name="step pay failed: a.cpp:2 (2)"
 name="voting"
 classname="voting (2)"
 name="voting"
 classname="voting (3)"
)x");
}

TEST(Html, TextStaysText) {
  const std::string page = html_report(awkward_result());
  EXPECT_THAT(page, HasSubstr("&lt;b a=&quot;x&quot;&gt;&amp;"));
  EXPECT_THAT(page, Not(HasSubstr("<b a=")));
  EXPECT_EQ(page.find_first_of("\x1b\xff"), std::string::npos);
}

TEST(Html, ShowsChangedRowsAndUnseenPairs) {
  const std::string page = html_report(failed_with(drifted_score()));
  EXPECT_THAT(page, HasSubstr("<del>1</del> <ins>0</ins>"));
  EXPECT_THAT(page, HasSubstr("1 unchanged column</summary><dl><div><dt>title"));
  EXPECT_THAT(page, HasSubstr(R"(class=unseen title="vote before publish")"));
}

TEST(Har, HoldsQueriesBinaryBodiesAndOverlap) {
  Exchange overlapping = post("/b", "", {200, {}, "\xff"});
  overlapping.overlaps_previous = true;
  const Value har =
      parse_json(har_report(failed_after({post("/a?q=x+%26", "{}"), overlapping, post("/c", "")})));
  const auto at = [&](const std::string& pointer) {
    return plain_text(*at_pointer(har, "/log/entries" + pointer));
  };
  EXPECT_EQ(at("/0/request/queryString"), R"([{"name":"q","value":"x &"}])");
  EXPECT_EQ(at("/1/response/content"), R"({"size":1,"mimeType":"","text":"/w==","encoding":"base64"})");
  EXPECT_EQ(at("/1/startedDateTime"), at("/0/startedDateTime"));
  EXPECT_EQ(at("/2/startedDateTime"), "1970-01-01T00:00:00.003Z");
}

/// Serves on a free port while it runs the command in its arguments. "/meet" answers only two requests at
/// once.
constexpr std::string_view echo_app = R"py(
import http.server, os, subprocess, sys, threading

meeting = threading.Barrier(2, timeout=20)

class App(http.server.BaseHTTPRequestHandler):
    def answer(self, body, **headers):
        self.send_response_only(200)
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self):
        self.answer(b'<p>Hello</p><input name="_csrf" value="new&#43;csrf">', Set_Cookie="sid=new-session")

    def do_POST(self):
        if self.path == "/meet":
            meeting.wait()
            return self.answer(b"met")
        body = self.rfile.read(int(self.headers["Content-Length"])).decode("latin-1")
        self.answer(f"{self.headers['Cookie']} {self.headers['Authorization']} {body}".encode("unicode_escape"))

server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), App)
threading.Thread(target=server.serve_forever, daemon=True).start()
sys.exit(subprocess.call(sys.argv[1:], env={**os.environ, "BASE_URL": f"http://127.0.0.1:{server.server_port}"}))
)py";

/// A login with a CSRF token, and then requests of each kind, as recorded against `echo_app`.
std::string login_script() {
  Exchange page = post("/login", "",
                       {200,
                        {{"Content-Type", "text/html"}, {"Set-Cookie", "sid=old-session"}},
                        R"(<input name="_csrf" value="old&#43;csrf">)"});
  page.request.method = "GET";
  Exchange login = post("/echo", "_csrf=old%2Bcsrf&password=hunter22", {200});
  login.request.headers = {{"Content-Type", "application/x-www-form-urlencoded"},
                           {"Cookie", "sid=old-session"}};
  Exchange json = post("/echo", R"({"password":"hunter22"})", {200});
  json.actor = "ben";
  json.request.headers.insert(json.request.headers.end(),
                              {{"Cookie", "sid=from-set-up"}, {"Authorization", "Basic YmVuOnB3"}});
  Exchange upload = post("/echo", "", {200});
  upload.request.parts = {{"note", "@literal"}, {"file", std::string("\0\xff", 2), "a;b.png", "image/png"}};
  Exchange overlapping = post("/meet", "", {200});
  overlapping.overlaps_previous = true;
  Secrets secrets;
  return curl_script(masked(failed_after({page, login, json, upload, post("/echo", awkward + '\0', {200}),
                                          post("/meet", "", {200}), overlapping}),
                            secrets));
}

TEST(Curl, SendsTheTrailWithFreshTokensAndSecretsFromTheEnvironment) {
  const std::string output =
      output_of(R"(SECRET_ANA_PASSWORD='a&"é' SECRET_BEN_SID=mine SECRET_BEN_LOGIN=ben:new python3 -c )" +
                    shell_quote(echo_app) + " bash report",
                login_script());
  EXPECT_THAT(output, HasSubstr("sid=new-session None _csrf=new%2Bcsrf&password=a%26%22%C3%A9"));
  EXPECT_THAT(output, HasSubstr(R"(sid=mine Basic YmVuOm5ldw== {"password":"a&\\u0022\xc3\xa9"})"));
  EXPECT_THAT(output, HasSubstr(R"(name="note"\r\n\r\n@literal\r\n)"));
  EXPECT_THAT(output, HasSubstr(R"(filename="a;b.png"\r\nContent-Type: image/png\r\n\r\n\x00\xff\r\n)"));
  EXPECT_THAT(output, HasSubstr(R"(None None <b a="x">&'$(echo ran)`]]>\x1b[2J\xff\n::warning::x\x00)"));
  EXPECT_THAT(output, HasSubstr("  | met\nPOST /meet -> 200\n  | met\n"));
  EXPECT_THAT(output, Not(HasSubstr("exit ")));
}

TEST(Curl, NamesTheSecretsThatItLacks) {
  EXPECT_THAT(output_of("bash report", login_script()),
              testing::EndsWith(": SECRET_ANA_PASSWORD SECRET_BEN_LOGIN SECRET_BEN_SID\nexit 2\n"));
}

TEST(Curl, PassesShellcheck) {
  for (const std::string& script : {login_script(), curl_script(awkward_result()), curl_script({})}) {
    EXPECT_EQ(output_of("shellcheck report", script), "");
  }
}

}  // namespace
}  // namespace runabout
