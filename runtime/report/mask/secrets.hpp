// The secrets met so far, each with its placeholder and the spellings it may turn up in.
#pragma once

#include <bitset>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "report/mask/finder.hpp"

namespace runabout {

/// Where a text comes from.
struct Whereabouts {
  std::string_view field;  ///< The header, part or column that holds it, if one does.
  std::string_view actor;  ///< Goes into the names of placeholders.
};

/// Learn from every text first, so that a secret is masked even before the place that gives it away.
class Secrets {
 public:
  explicit Secrets(const std::vector<std::string>& known);

  void learn(std::string_view text, Whereabouts source);
  std::string mask(std::string_view text, Whereabouts source);

 private:
  /// A stretch of text to replace.
  struct Hit {
    std::size_t begin;
    std::size_t end;
    std::size_t secret;
  };

  std::vector<Hit> find_by_place(std::string_view text, Whereabouts source);
  std::vector<Hit> find_by_value(std::string_view text) const;

  std::size_t enter(const FoundSecret& finding, std::string_view actor);
  void watch_for(const std::string& spelling, std::size_t secret);
  void name(std::size_t secret, std::string_view description);

  std::vector<std::string> known_;
  std::vector<std::string> variables_;  ///< By secret. Empty until something suggests a name.
  std::map<std::string, int> variable_uses_;
  std::map<std::string, std::size_t> by_spelling_;

  /// The spellings to mask anywhere, by their first bytes, and a quick test for those bytes.
  std::map<std::string, std::map<std::string, std::size_t>, std::less<>> watched_;
  std::bitset<1 << 16> watched_starts_;
};

}  // namespace runabout
