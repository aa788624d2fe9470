#include "support/exchange.hpp"

#include "support/text.hpp"

namespace runabout {

const std::string* find_header(const Fields& headers, std::string_view name) {
  for (const Field& header : headers) {
    if (equal_ignoring_case(header.name, name)) return &header.value;
  }
  return nullptr;
}

void set_header(Fields& headers, Field header) {
  std::erase_if(headers, [&](const Field& other) { return equal_ignoring_case(other.name, header.name); });
  headers.push_back(std::move(header));
}

const std::string* Response::redirect() const {
  const bool redirects = (status >= 301 && status <= 303) || status == 307 || status == 308;
  return redirects ? find_header(headers, "Location") : nullptr;
}

}  // namespace runabout
