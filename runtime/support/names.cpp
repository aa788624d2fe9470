#include "support/names.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "support/json.hpp"

namespace runabout {
namespace {

std::string canonical(const std::string& name) {
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> composed(
      utf8proc_NFC(reinterpret_cast<const utf8proc_uint8_t*>(to_json(name).c_str())), std::free);
  return composed ? reinterpret_cast<const char*>(composed.get()) : name;
}

}  // namespace

std::optional<std::string> declared_spelling(const std::string& written,
                                             const std::vector<std::string>& declared) {
  if (std::ranges::find(declared, written) != declared.end()) return written;
  const std::string wanted = canonical(written);
  if (std::ranges::count(declared, wanted, canonical) != 1) return std::nullopt;
  return *std::ranges::find(declared, wanted, canonical);
}

}  // namespace runabout
