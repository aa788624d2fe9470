#include "harness.hpp"
#include "http/cookies.hpp"
#include "http/form_data.hpp"

/// The first line is a selector, and also a cookie; the rest is the page.
void runabout::fuzz(std::string_view input) {
  const std::string first_line(input.substr(0, input.find('\n')));
  CookieJar().absorb({{"Set-Cookie", first_line}}, "/a/b", 0);
  const Page page{std::string(input.substr(first_line.size()))};
  for (const Form& form : page.forms("form")) require(fill_in(form, {}).parts.size() <= form.controls.size());
  for (const Form& form : page.forms(first_line)) fill_in(form, Object{{"a", true}, {"b", false}});
  page.select(first_line, "");
}
