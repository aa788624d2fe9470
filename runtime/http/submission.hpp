// Filling in a page's form and submitting it, by the HTML standard.
#pragma once

#include "http/charset.hpp"
#include "http/form.hpp"
#include "support/value.hpp"

namespace runabout {

struct Submission {
  std::string method;  ///< "GET" or "POST".
  std::string action;  ///< As written, but with its query in the page's charset.
  std::string enctype;
  Charset charset;
  std::vector<Part> parts;  ///< In that charset.
};

/// What a browser would submit after these changes, from a page in that charset.
///
/// Among the boxes and buttons of a name, a value chooses, true takes the first, and false or null none. Any
/// other control gets the value in place of its own, and false or null removes it. Hidden fields stay if
/// something visible has their name. If no button is pressed, the default one is.
Submission fill_in(Form form, const Value& changes, const Charset& charset);

/// Gives the request its URL and body. The action must have been made a whole URL.
void submit(Submission submission, Request& request);

}  // namespace runabout
