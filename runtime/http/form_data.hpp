// From a journey's values to the fields of a form or a query, and from those to a request's body.
#pragma once

#include <vector>

#include "http/page.hpp"
#include "support/exchange.hpp"
#include "support/value.hpp"

namespace runabout {

/// A part for each member of an object. A list repeats its name, null leaves it out, and an object with a
/// "filename" is an upload. Throws an input error for anything but an object or null.
std::vector<Part> parts_of(const Value& fields);

/// The same as plain names and values.
Fields fields_of(const Value& fields);
Fields fields_of(const std::vector<Part>& parts);

struct Submission {
  bool is_post;
  std::string action;  ///< As written.
  std::vector<Part> parts;
};

/// What a browser would submit after these changes. For boxes and buttons, a value chooses among those of
/// that name, true takes the first, and false or null none; hidden fields of the same name stay. For the
/// rest, a value replaces them, and false or null removes them.
Submission fill_in(Form form, const Value& changes);

/// URL-encoded, unless `multipart` or an upload calls for that.
void set_form_body(Request& request, std::vector<Part> parts, bool multipart);

}  // namespace runabout
