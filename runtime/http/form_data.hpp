// From a journey's values to the fields of a form or a query, and from those to a request's body.
#pragma once

#include <vector>

#include "support/exchange.hpp"
#include "support/value.hpp"

namespace runabout {

/// Throws an input error for anything but an object or null.
const Object& members_of(const Value& fields);

/// A part for each member of an object. A list repeats its name, null leaves it out, and an object with a
/// "filename" is an upload.
std::vector<Part> parts_of(const Value& fields);

/// The same as plain names and values.
Fields fields_of(const Value& fields);
Fields fields_of(const std::vector<Part>& parts);

/// An input with no file chosen is one too, with a type but no filename.
bool is_upload(const Part& part);

/// URL-encoded, unless `multipart` or an upload calls for that.
void set_form_body(Request& request, std::vector<Part> parts, bool multipart);

}  // namespace runabout
