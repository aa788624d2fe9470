#include "http/submission.hpp"

#include <algorithm>

#include "http/form_data.hpp"
#include "support/error.hpp"
#include "support/percent.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

using enum Control::Kind;
using Controls = std::vector<Control*>;

constexpr const char* multipart = "multipart/form-data";

/// Those that a change of that name is about: its boxes and buttons, else what is visible, else what is
/// hidden.
Controls controls_named(Form& form, const std::string& name) {
  const auto rank = [](const Control* control) {
    if (control->kind == hidden) return 0;
    return control->kind == box || control->is_button() ? 2 : 1;
  };
  Controls named;
  int highest = 0;
  for (Control& control : form.controls) {
    if (control.name != name || name.empty()) continue;
    named.push_back(&control);
    highest = std::max(highest, rank(&control));
  }
  std::erase_if(named, [&](const Control* control) { return rank(control) < highest; });
  return named;
}

/// Takes from `wanted` the values that the boxes and buttons have.
void choose(const Controls& choices, bool wants_first, std::vector<Part>& wanted) {
  if (wants_first) {
    if (std::ranges::none_of(choices, &Control::is_sent)) choices.front()->is_sent = true;
    return;
  }
  for (Control* choice : choices) {
    const auto found = std::ranges::find(wanted, choice->parts.front().content, &Part::content);
    choice->is_sent = found != wanted.end();
    if (choice->is_sent) wanted.erase(found);
  }
}

/// Hands out all of `wanted`: one to each control, and the rest to the last.
void type_in(const Controls& controls, std::vector<Part>& wanted) {
  for (Control* control : controls) {
    const auto end = control == controls.back() || wanted.empty() ? wanted.end() : wanted.begin() + 1;
    control->parts.assign(wanted.begin(), end);
    control->is_sent = !control->parts.empty();
    wanted.erase(wanted.begin(), end);
  }
}

/// Gives the values that no control took.
std::vector<Part> apply(const Member& change, Form& form) {
  const bool wants_first = change.value == Value(true);
  std::vector<Part> wanted = change.value.as<bool>() ? std::vector<Part>() : parts_of(Object{change});
  const Controls named = controls_named(form, change.name);
  if (named.empty() || (named.front()->kind != box && !named.front()->is_button())) {
    if (wants_first) wanted.push_back({change.name, "on"});
    type_in(named, wanted);
    return wanted;
  }
  choose(named, wants_first, wanted);
  if (std::ranges::none_of(named, &Control::is_button)) return wanted;
  const bool presses = !wanted.empty() || std::ranges::any_of(named, &Control::is_sent);
  for (Control& control : form.controls) {
    if (presses || control.name == change.name) control.is_default = false;
    if (presses && control.is_button() && control.name != change.name) control.is_sent = false;
  }
  return wanted;
}

/// The pressed button's attributes beat the form's.
FormTarget press(Form& form) {
  auto pressed = std::ranges::find_if(
      form.controls, [](const Control& control) { return control.is_button() && control.is_sent; });
  if (pressed == form.controls.end()) pressed = std::ranges::find_if(form.controls, &Control::is_default);
  if (pressed == form.controls.end()) return form.target;
  pressed->is_sent = true;
  const FormTarget& own = pressed->target;
  return {own.action ? own.action : form.target.action, own.method ? own.method : form.target.method,
          own.enctype ? own.enctype : form.target.enctype};
}

Charset charset_of(const Form& form, const Charset& page) {
  if (!form.accept_charset) return page.ascii_compatible();
  const std::string labels = fold_space(replace_all(*form.accept_charset, ",", " "));
  for (const std::string_view label : split(labels, ' ')) {
    if (const std::optional<Charset> charset = Charset::named(label)) return charset->ascii_compatible();
  }
  return {};
}

std::string with_crlf(std::string_view text) {
  return replace_all(replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n"), "\n", "\r\n");
}

Part encoded(Part part, const Charset& charset, bool takes_files) {
  if (is_upload(part) && !takes_files) part = {part.name, part.filename};
  part.name = charset.encode(with_crlf(part.name));
  part.filename = charset.encode(part.filename);
  if (!is_upload(part)) part.content = charset.encode(with_crlf(part.content));
  return part;
}

std::string with_query_in(const Charset& charset, std::string_view reference) {
  reference = reference.substr(0, reference.starts_with('#') ? 1 : reference.find('#'));
  const auto query = std::min(reference.find('?'), reference.size());
  return std::string(reference.substr(0, query)) +
         replace_all(charset.encode(reference.substr(query)), "&#", "%26%23");
}

/// It differs from the encoding of a URL's parts in three characters.
std::string form_encode(std::string_view text) {
  return replace_all(replace_all(percent_encode(text, " *"), " ", "+"), "~", "%7E");
}

}  // namespace

Submission fill_in(Form form, const Value& changes, const Charset& charset) {
  const Charset form_charset = charset_of(form, charset);
  for (Control& control : form.controls) {
    if (control.kind == hidden && equal_ignoring_case(control.name, "_charset_"))
      control.parts.front().content = form_charset.name();
  }
  std::vector<Part> extras;
  for (const Member& change : members_of(changes))
    std::ranges::move(apply(change, form), std::back_inserter(extras));

  const FormTarget target = press(form);
  const std::string method = lower_case(target.method.value_or(""));
  if (method == "dialog")
    throw input_error("bad_request", "the form only closes a dialog; press a button that sends it");
  Submission submission{method == "post" ? "POST" : "GET",
                        with_query_in(charset.ascii_compatible(), target.action.value_or("")),
                        method == "post" ? lower_case(target.enctype.value_or("")) : "", form_charset};
  // A file for which the form has no input stands for one that a script would add.
  if (method == "post" && std::ranges::any_of(extras, is_upload)) submission.enctype = multipart;

  const auto add = [&](const Part& part) {
    submission.parts.push_back(encoded(part, form_charset, submission.enctype == multipart));
  };
  for (const Control& control : form.controls) {
    if (!control.is_sent) continue;
    for (const Part& part : control.parts) {
      if (control.kind != image || !changes.find(part.name)) add(part);  // the journey may give the point
    }
    if (control.direction && !changes.find(control.direction->name)) add(*control.direction);
  }
  std::ranges::for_each(extras, add);
  return submission;
}

void submit(Submission submission, Request& request) {
  request.url = std::move(submission.action);
  if (submission.enctype == multipart) return set_form_body(request, std::move(submission.parts), true);
  const bool is_plain = submission.enctype == "text/plain";
  std::vector<std::string> pairs;
  pairs.reserve(submission.parts.size());
  for (const Part& part : submission.parts) {
    pairs.push_back(is_plain ? part.name + '=' + part.content + "\r\n"
                             : form_encode(part.name) + '=' + form_encode(part.content));
  }
  if (submission.method == "GET") {
    request.url = request.url.substr(0, request.url.find('?')) + '?' + join(pairs, "&");
    return;
  }
  request.body = join(pairs, is_plain ? "" : "&");
  set_header(request.headers,
             {"Content-Type", is_plain ? "text/plain" : "application/x-www-form-urlencoded"});
}

}  // namespace runabout
