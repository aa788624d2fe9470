// Reading and checking what the app answered.
#pragma once

#include <runabout/link.hpp>

namespace runabout::inline sdk {

/// Asking for something that is not there fails the step, unless the function says otherwise.
class Response {
 public:
  [[gnu::noinline]] explicit Response(const runabout_response& lent)
      : status_(lent.status),
        method_(detail::copy(lent.method)),
        url_(detail::copy(lent.url)),
        headers_(lent.headers),
        body_(detail::copy(lent.body)),
        rejection_(detail::copy(lent.rejection)),
        decoded_(detail::copy(lent.decoded)) {}

  [[gnu::noinline]] Response(const Response&) = default;
  [[gnu::noinline]] Response(Response&&) noexcept = default;
  [[gnu::noinline]] Response& operator=(const Response&) = default;
  [[gnu::noinline]] Response& operator=(Response&&) noexcept = default;
  [[gnu::noinline]] ~Response() = default;

  int status() const { return status_; }
  const std::string& method() const { return method_; }
  const std::string& url() const { return url_; }
  const std::string& body() const { return body_; }

  /// By the journey's judges, or else by a 4xx status.
  bool rejected() const { return !rejection_.empty(); }
  const std::string& rejection() const { return rejection_; }

  /// Every header, with its name in lower case.
  const Value& headers() const { return headers_; }

  /// Empty if there is none.
  Link header(std::string name) const {
    for (char& c : name) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    const Value value = headers_[name];
    if (value.is_null()) return "";
    Link text = value.text();
    if (name == "location" || name == "content-location") text.base_ = url_;
    return text;
  }

  /// The value that this response gives a cookie, as sent. Empty if it sets none.
  std::string cookie(std::string name) const {
    name += '=';
    for (const Value& item : headers_) {
      const std::string line = item.text();
      if (item.name() != "set-cookie" || !line.starts_with(name)) continue;
      return line.substr(name.size(), line.find(';') - name.size());
    }
    return {};
  }

  /// The last segment of the `Location` header's path that is a number: 7 for "/issues/7/edit?tab=2".
  std::int64_t location_id(Place place = Place()) const {
    const std::string location = header("location");
    std::string_view path = std::string_view(location).substr(0, location.find_first_of("?#"));
    for (auto slash = path.rfind('/'); slash != std::string_view::npos; slash = path.rfind('/')) {
      const std::string_view segment = path.substr(slash + 1);
      if (!segment.empty() && segment.find_first_not_of("0123456789") == std::string_view::npos) {
        return Value(segment).integer(place);
      }
      path = path.substr(0, slash);
    }
    detail::fail("the response has no Location with an id in it", place);
  }

  /// JSON, by a pointer such as "/items/0/id".
  bool has(std::string_view pointer) const { return !find(pointer).empty(); }
  [[gnu::noinline]] Value json(std::string_view pointer = "", Place place = Place()) const {
    const Value found = find(pointer);
    if (found.empty())
      detail::fail(std::string("the response has no JSON at \"").append(pointer) += '"', place);
    return Value::object().add(pointer, found[0])[0];
  }
  std::int64_t integer(std::string_view pointer, Place place = Place()) const {
    return json(pointer, place).integer(place);
  }
  double real(std::string_view pointer, Place place = Place()) const {
    return json(pointer, place).real(place);
  }
  bool boolean(std::string_view pointer, Place place = Place()) const {
    return json(pointer, place).boolean(place);
  }
  std::string text(std::string_view pointer, Place place = Place()) const {
    return json(pointer, place).text(place);
  }

  /// HTML, by a CSS selector: a list with the text, or an attribute, of every match. It may be empty.
  Value select_all(std::string_view selector, std::string_view attribute = "") const {
    return detail::fetch(&runabout_host::read_html, detail::lend(in_utf8()), detail::lend(selector),
                         detail::lend(attribute));
  }
  bool shows(std::string_view selector) const { return !select_all(selector).empty(); }
  Link select(std::string_view selector, std::string_view attribute = "", Place place = Place()) const {
    const Value found = select_all(selector, attribute);
    if (found.empty()) detail::fail(std::string("nothing on the page matches ").append(selector), place);
    const bool is_link = attribute == "href" || attribute == "src" || attribute == "action";
    return is_link ? link(found[0]) : Link(found[0].text());
  }
  /// The `href` of every match that leads to a web page.
  std::vector<Link> links(std::string_view selector) const {
    std::vector<Link> found;
    for (const Value& each : select_all(selector, "href")) {
      if (Link made = link(each); !made.resolved().is_null()) found.push_back(std::move(made));
    }
    return found;
  }

  Response expect_status(int expected, Place place = Place()) const {
    detail::check(status_ == expected, status_, expected, "the status differs", place);
    return *this;
  }
  /// Neither rejected nor an error.
  Response expect_accepted(Place place = Place()) const {
    return expect_that(!rejected(), "the request was rejected", place);
  }
  Response expect_rejected(Place place = Place()) const {
    return expect_that(rejected(), "the request was accepted", place);
  }
  Response expect_json(std::string_view pointer, const Value& expected, Place place = Place()) const {
    const Value actual = json(pointer, place);
    detail::check(actual == expected, actual, expected, std::string(pointer).append(" differs"), place);
    return *this;
  }
  Response expect_contains(std::string_view part, Place place = Place()) const {
    const bool found = body_.find(part) != std::string::npos || decoded_.find(part) != std::string::npos;
    return expect_that(found, std::string("the body does not contain \"").append(part) += '"', place);
  }

 private:
  const std::string& in_utf8() const { return decoded_.empty() ? body_ : decoded_; }

  [[gnu::noinline]] Link link(const Value& reference) const {
    Link made = reference.text();
    made.base_ = made.page_ = url_;
    if (const Value named = select_all("base", "href"); !named.empty()) {
      Link base = named[0].text();
      base.base_ = url_;
      if (const Value whole = base.resolved(); !whole.is_null()) made.base_ = whole.text();
    }
    return made;
  }

  Value find(std::string_view pointer) const {
    return detail::fetch(&runabout_host::read_json, detail::lend(body_), detail::lend(pointer));
  }

  Response expect_that(bool passed, std::string_view message, Place place) const {
    if (detail::report(passed, message, place) != RUNABOUT_OK) throw Stop();
    return *this;
  }

  int status_;
  std::string method_;
  std::string url_;
  Value headers_;
  std::string body_;
  std::string rejection_;
  std::string decoded_;  // if the body is not UTF-8
};

namespace detail {

/// For the host to fill in.
inline runabout_response blank_response() {
  runabout_response response{};
  response.struct_size = sizeof response;
  return response;
}

}  // namespace detail
}  // namespace runabout::inline sdk
