#include <gtest/gtest.h>

#include "http/cookies.hpp"
#include "http/form_data.hpp"
#include "http/url.hpp"
#include "support/error.hpp"

namespace runabout {
namespace {

using Texts = std::vector<std::string>;

std::string submitted(const std::string& html, const Value& changes = {}) {
  return encode_fields(fields_of(fill_in(Page(html).forms("form").at(0), changes).parts));
}

TEST(Url, ResolvesAsABrowserWould) {
  EXPECT_EQ(resolve_url("http://h/a/b?x=1", "c d#top"), "http://h/a/c%20d");
  EXPECT_EQ(resolve_url("http://h/a/b?x=1", "?y=2"), "http://h/a/b?y=2");
  EXPECT_EQ(resolve_url("http://h/a/b?x=1", ""), "http://h/a/b?x=1");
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
  const Submission pressed = fill_in(page.forms("#d").at(0), {});
  EXPECT_EQ(encode_fields(fields_of(pressed.parts)), "op=delete");
  EXPECT_TRUE(pressed.is_post);
  EXPECT_EQ(fill_in(page.forms("form").at(0), Object{{"op", "delete"}}).action, "/delete");
  EXPECT_EQ(fill_in(page.forms("form").at(0), Object{{"op", true}}).action, "/save");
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
