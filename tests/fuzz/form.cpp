#include "harness.hpp"
#include "http/cookies.hpp"
#include "http/page.hpp"
#include "http/submission.hpp"
#include "http/url.hpp"

/// The first line is a selector, and also a cookie, a link and a type; the rest is the page.
void runabout::fuzz(std::string_view input) {
  const std::string first_line(input.substr(0, input.find('\n')));
  CookieJar().absorb({{"Set-Cookie", first_line}}, "/a/b", 0);
  resolve_url("http://localhost/a/b?c", first_line);
  const std::string_view body = input.substr(first_line.size());
  const Charset charset = charset_of(body, {{"Content-Type", "text/html;" + first_line}});
  const Page page(charset.decode(body));
  Request request;
  for (const Form& form : page.forms("form")) submit(fill_in(form, {}, charset), request);
  for (const Form& form : page.forms(first_line)) fill_in(form, Object{{"a", true}, {"b", false}}, charset);
  page.select(first_line, "");
}
