#include "report/html/markup.hpp"

#include "report/printable.hpp"
#include "support/text.hpp"

namespace runabout {

std::string escape_html(std::string_view text) {
  std::string escaped = replace_all(printable(text), "&", "&amp;");
  return replace_all(replace_all(replace_all(escaped, "<", "&lt;"), ">", "&gt;"), "\"", "&quot;");
}

}  // namespace runabout
