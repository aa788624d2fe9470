#include <gtest/gtest.h>

#include "http/cookies.hpp"
#include "http/date.hpp"
#include "http/form_data.hpp"
#include "http/page.hpp"
#include "http/submission.hpp"
#include "http/url.hpp"
#include "support/error.hpp"

namespace runabout {
namespace {

using Texts = std::vector<std::string>;

std::string submitted(const std::string& html, const Value& changes = {}) {
  return encode_fields(fields_of(fill_in(Page(html).forms("form").at(0), changes, {}).parts));
}

TEST(Url, ResolvesAsABrowserWould) {
  EXPECT_EQ(resolve_url("http://h/a/b?x=1", "c d#top"), "http://h/a/c%20d");
  EXPECT_EQ(resolve_url("http://h/a/b?x=1", "?y=2"), "http://h/a/b?y=2");
  EXPECT_EQ(resolve_url("http://h/a/b?x=1", ""), "http://h/a/b?x=1");
}

TEST(Url, ResolvesByRfc3986) {
  const Fields targets{{".", "/one/two/"},
                       {"./?k", "/one/two/?k"},
                       {"..?k/../j", "/one/?k/../j"},
                       {"../../../up", "/up"},
                       {"x/./y/..", "/one/two/x/"},
                       {"x//../y", "/one/two/x/y"},
                       {"..x/.y", "/one/two/..x/.y"},
                       {"/./x/../", "/"},
                       {"?", "/one/two/three?"},
                       {"#top", "/one/two/three?q/r"},
                       {"//h", "/"},
                       {"HTTP:x", "/one/two/x"},
                       {"./a:b", "/one/two/a:b"},
                       {"x?u=http://a", "/one/two/x?u=http://a"}};
  for (const auto& [reference, target] : targets)
    EXPECT_EQ(resolve_url("http://h/one/two/three?q/r", reference), "http://h" + target) << reference;
  EXPECT_EQ(resolve_url("http://h?q", "x"), "http://h/x");
  for (const char* other : {"mailto:a@h", "javascript:void(0)", "ftp://h/", "//[", "https:x"})
    EXPECT_EQ(resolve_url("http://h/", other), std::nullopt) << other;
}

TEST(Url, KnowsAnotherNameForTheApp) {
  const BaseUrl base("http://127.0.0.1:8000");
  for (const char* alias : {"http://localhost:8000/", "http://localhost/", "http://shop.test:8000/"})
    EXPECT_TRUE(base.has_alias(alias)) << alias;
  for (const char* other : {"http://127.0.0.1:8000/", "http://localhost:9000/", "https://pay.test/"})
    EXPECT_FALSE(base.has_alias(other)) << other;
}

TEST(Url, KeepsRequestsOnTheOrigin) {
  const BaseUrl base("http://localhost/app/");
  EXPECT_EQ(base.url_for("/é"), "http://localhost/app/%C3%A9");
  EXPECT_EQ(base.url_for("@elsewhere"), "http://localhost/app/@elsewhere");
  EXPECT_TRUE(base.shares_origin_with("HTTP://LOCALHOST:80/other"));
  for (const char* other : {"https://localhost/", "http://localhost:81/", "http://localhost@example.test/"}) {
    EXPECT_THROW(base.url_for(other), Error) << other;
  }
}

TEST(Url, WantsOneValueForEachHole) { EXPECT_THROW(fill_path("/a/{}/{}", {"1"}), Error); }

TEST(Cookies, GoOnlyToTheirPathsTheLongestFirst) {
  CookieJar jar;
  jar.absorb({{"set-cookie", "a=1; Path=/"}, {"Set-Cookie", "b = 2"}}, "/admin/login", 0);
  EXPECT_EQ(jar.for_path("/admin/users", 0), (Fields{{"b", "2"}, {"a", "1"}}));
  EXPECT_EQ(jar.for_path("/administrators", 0), (Fields{{"a", "1"}}));
}

TEST(Cookies, ExpireByTheTimeTheyAreTold) {
  CookieJar jar;
  jar.absorb({{"Set-Cookie", "a=1; Expires=Thu, 01 Jan 1970 00:01:40 GMT"},
              {"Set-Cookie", "b=2; Max-Age=150; Expires=Thu, 01 Jan 1970 00:00:01 GMT"}},
             "/", 50);
  EXPECT_EQ(jar.for_path("/", 99).size(), 2);
  EXPECT_EQ(jar.for_path("/", 100), (Fields{{"b", "2"}}));
  EXPECT_TRUE(jar.for_path("/", 200).empty());
}

TEST(Cookies, HaveDatesInManySpellings) {
  for (const char* date : {"Sat, 03 Feb 2001 04:05:06 GMT", "Saturday, 03-FEBRUARY-01 4:5:6 +0200",
                           "Sat Feb  3 04:05:06 2001", "04:05:06am 2001/feb/3rd"})
    EXPECT_EQ(parse_http_date(date), 981173106) << date;
  EXPECT_EQ(parse_http_date("31 Dec 1969 23:59:59"), -1);
  EXPECT_EQ(parse_http_date("1 Jan 70 00:00:00"), 0);
  EXPECT_GT(parse_http_date("1 Jan 69 00:00:00"), 0);
  for (const char* wrong : {"", "0", "3 Feb 2001", "30 Feb 2001 04:05:06", "3 Feb 1600 04:05:06",
                            "3 Feb 2001 24:05:06", "3 Feb 20011 04:05:06", "2001-02-03T04:05:06Z"})
    EXPECT_EQ(parse_http_date(wrong), std::nullopt) << wrong;
}

TEST(Cookies, TakeTheLastAttributeThatCanBeRead) {
  CookieJar jar;
  jar.absorb({{"Set-Cookie", "a=1; Path=/elsewhere; Path=odd"},
              {"Set-Cookie", "b=1; Max-Age=0; Max-Age=+5"},
              {"Set-Cookie", "c=1; Expires=1 Jan 70 00:00:00; Expires=never"},
              {"Set-Cookie", "d=1; Expires=1 Jan 70 00:00:00; Max-Age=99999999999999999999"},
              {"Set-Cookie", "a=2"}},
             "/", 50);
  EXPECT_EQ(jar.for_path("/", 60), (Fields{{"a", "2"}, {"d", "1"}}));
}

TEST(Page, Selects) {
  const Page page(
      R"(<ul id=u><li class="a b">1<ul><li data-x='p q'>2</ul></ul><x-y>3</x-y><template><li>4</template>)");
  EXPECT_EQ(page.select("#u > li.b li, x-y", ""), (Texts{"2", "3"}));
  EXPECT_EQ(page.select("#u > li", "class"), Texts{"a b"});
  EXPECT_EQ(page.select(R"(li[data-x^="p "][data-x~=q])", ""), Texts{"2"});
  EXPECT_EQ(page.select("li", "").size(), 2);
  for (const char* wrong : {"", "a >", "li:first-child", "[a='b]"})
    EXPECT_THROW(page.select(wrong, ""), Error) << wrong;
}

TEST(Page, SurvivesDeepNesting) {
  std::string html;
  for (int i = 0; i < 200'000; ++i) html += "<span>";
  EXPECT_EQ(Page(html + "<i>deep</i>").select("i", ""), Texts{"deep"});
}

TEST(Form, OwnsTheControlsOfATableAndThoseThatNameIt) {
  EXPECT_EQ(submitted("<table><form id=f><tr><td><input name=a value=1></td></tr></form></table>"
                      "<input name=b value=2><input form=f name=c value=3>"),
            "a=1&c=3");
}

TEST(Form, ReadsControlsAsABrowserWould) {
  EXPECT_EQ(
      submitted("<form><textarea name=t>\n<input name=no>\n&plus;</textarea><input type=radio name=r value=1>"
                "<input type=radio name=r value=2 checked><select name=s multiple><option selected>x<option>y"
                "<option selected value=z>Z</select><fieldset disabled><input name=d></fieldset></form>"),
      "t=%3Cinput%20name%3Dno%3E%0D%0A%2B&r=2&s=x&s=z");
}

TEST(Page, SurvivesWhatItsParserAbortsOn) {
  EXPECT_EQ(Page("<p>a</p><table><svg><desc><![CDATA[x]]>y</desc></svg></table>").select("p", ""),
            Texts{"a"});
  EXPECT_EQ(Page("<p>a</p><table><svg><select><title><select><td>x").select("p", ""), Texts{"a"});
}

TEST(Form, PressesTheButtonThatPicksItOut) {
  const Page page(
      "<form action=/save><button name=op value=save></button><button id=d name=op value=delete "
      "formaction=/delete formmethod=POST>");
  const Submission pressed = fill_in(page.forms("#d").at(0), {}, {});
  EXPECT_EQ(encode_fields(fields_of(pressed.parts)), "op=delete");
  EXPECT_EQ(pressed.method, "POST");
  EXPECT_EQ(fill_in(page.forms("form").at(0), Object{{"op", "delete"}}, {}).action, "/delete");
  EXPECT_EQ(fill_in(page.forms("form").at(0), Object{{"op", true}}, {}).action, "/save");
}

TEST(Form, PressesOneButtonAndByDefaultTheFirst) {
  const std::string html =
      "<form><button name=a value=1></button><button name=b value=2></button><input type=image name=c>";
  EXPECT_EQ(submitted(html), "a=1");
  EXPECT_EQ(submitted(html, Object{{"b", false}}), "a=1");
  EXPECT_EQ(submitted(html, Object{{"a", false}}), "");
  EXPECT_EQ(submitted(html, Object{{"b", 3}}), "b=3");
  EXPECT_EQ(submitted(html, Object{{"c", true}, {"c.x", 5}}), "c.y=0&c.x=5");
  EXPECT_EQ(submitted("<form><button name=a disabled></button><button name=b></button>"), "");
  EXPECT_THROW(submitted("<form method=dialog>"), Error);
}

TEST(Form, FillsControlsOfOneNameInTurn) {
  const std::string html = "<form><input type=hidden name=a><input name=a><input name=b><input name=a>";
  EXPECT_EQ(submitted(html, Object{{"a", List{1, 2, 3}}}), "a=&a=1&b=&a=2&a=3");
  EXPECT_EQ(submitted(html, Object{{"a", List{}}, {"b", "1\n2"}}), "a=&b=1%0D%0A2");
}

TEST(Form, SendsAFileOnlyIfItIsMultipartOrHasNoInputForIt) {
  const Value file = Object{{"filename", "a.txt"}, {"content", "1\n2"}};
  EXPECT_EQ(submitted("<form method=post><input type=file name=f>", Object{{"f", file}}), "f=a.txt");
  EXPECT_EQ(submitted("<form method=post>", Object{{"f", file}}), "f=1%0A2");
}

TEST(Form, KeepsEveryHiddenFieldThatSharesABoxsNameInItsPlace) {
  const std::string html =
      "<form><input type=hidden name=i value=7><input type=checkbox name=i value=9><input type=hidden name=i "
      "value=8></form>";
  EXPECT_EQ(submitted(html, Object{{"i", true}}), "i=7&i=9&i=8");
  EXPECT_EQ(submitted(html, Object{{"i", false}}), "i=7&i=8");
}

TEST(Form, KeepsAHiddenTwinWhenItsBoxChanges) {
  const std::string html =
      "<form><input type=hidden name=b value=0><input type=checkbox name=b value=1></form>";
  EXPECT_EQ(submitted(html), "b=0");
  EXPECT_EQ(submitted(html, Object{{"b", true}, {"extra", List{1, 2}}}), "b=0&b=1&extra=1&extra=2");
}

}  // namespace
}  // namespace runabout
