#include "browser/compose.hpp"

#include <algorithm>

#include "browser/logins.hpp"
#include "http/form_data.hpp"
#include "support/json.hpp"
#include "support/text.hpp"
#include "trail/trail_failure.hpp"

namespace runabout {
namespace {

Form only_form(const RequestSpec& spec) {
  const std::string selector = spec.form.empty() ? "form" : spec.form;
  const std::vector<Form> forms = Page(std::string(spec.page)).forms(selector);
  if (forms.size() == 1) return forms.front();
  if (forms.empty()) {
    throw TrailFailure(spec.place.prefix() + "form",
                       fmt::format("no form on {} matches `{}`", spec.path, selector), spec.place);
  }
  std::vector<std::string> actions(forms.size());
  std::ranges::transform(forms, actions.begin(), &Form::action);
  throw input_error("ambiguous_form",
                    "{}{} forms on {} match `{}`; narrow the selector. Their actions are {}.",
                    spec.place.prefix(), forms.size(), spec.path, selector, quoted_list(actions));
}

struct FormBody {
  std::vector<Part> parts;
  bool multipart = false;
};

/// Aims the request as the page's form says. A GET form goes in the query, and has no body.
std::optional<FormBody> follow_form(const RequestSpec& spec, const BaseUrl& base, Request& request) {
  const Form form = only_form(spec);
  Submission filled = fill_in(form, spec.body);
  const std::string page =
      filled.action.empty() ? request.url : resolve_url(request.url, form.base).value_or(request.url);
  request.method = filled.is_post ? "POST" : "GET";
  request.url = base.url_for(resolve_url(page, filled.action).value_or(filled.action));
  if (filled.is_post) return FormBody{std::move(filled.parts), form.multipart};
  request.url = with_query(request.url.substr(0, request.url.find('?')), fields_of(filled.parts));
  return std::nullopt;
}

void add_csrf_token(const Browser& browser, const Identity& identity, const RequestSpec& spec,
                    Request& request, std::optional<FormBody>& form) {
  const std::optional<Csrf>& csrf = browser.accounts.csrf;
  const bool is_basic = identity.guard() && identity.guard()->kind == Guard::Kind::basic;
  if (!csrf || request.is_safe() || is_basic || !identity.uses_cookies()) return;
  // A request that gives the token itself, or leaves it out with a null field, means that.
  if (find_header(spec.headers, csrf->header) || (form && spec.body.find(csrf->field))) return;
  if (form && !csrf->field.empty()) {
    if (std::ranges::find(form->parts, csrf->field, &Part::name) != form->parts.end()) return;
    form->parts.push_back({csrf->field, csrf_token(browser, identity, *csrf)});
  } else if (!csrf->header.empty()) {
    request.headers.push_back({csrf->header, csrf_token(browser, identity, *csrf)});
  }
}

}  // namespace

Request compose(const Browser& browser, const Identity& identity, const RequestSpec& spec) {
  const BaseUrl& base = browser.host.base_url();
  if (identity.session().standing == Standing::not_yet) log_in(browser, identity);

  Request request{spec.method, base.url_for(spec.path)};
  std::optional<FormBody> form;
  if (spec.body_kind == BodyKind::json) {
    request.body = to_json(spec.body);
    if (!find_header(identity.headers(), "Content-Type"))
      request.headers.push_back({"Content-Type", "application/json"});
  } else if (spec.body_kind == BodyKind::raw) {
    request.body = plain_text(spec.body);
  } else if (spec.body_kind == BodyKind::page_form) {
    form = follow_form(spec, base, request);
  } else if (spec.body_kind != BodyKind::none) {
    form = {parts_of(spec.body), spec.body_kind == BodyKind::multipart};
  }
  add_csrf_token(browser, identity, spec, request, form);
  if (form) set_form_body(request, std::move(form->parts), form->multipart);
  request.url = with_query(std::move(request.url), spec.query);
  for (const Field& header : spec.headers) set_header(request.headers, header);
  return request;
}

}  // namespace runabout
