// How a failure quotes the reply that led to it.
#pragma once

#include "browser/browser.hpp"

namespace runabout {

/// The latest reply, or all that were sent together, as lines to add to a message, each after a line break.
/// A page is quoted by the text that it shows.
std::string quote_replies(const std::vector<ReplyPointer>& replies);

}  // namespace runabout
