#include "report/mask/secrets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <iterator>
#include <span>

#include "report/encoding.hpp"
#include "report/mask.hpp"
#include "report/mask/placeholder.hpp"
#include "support/base64.hpp"
#include "support/secret_names.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

/// A shorter secret is masked only where a name gives it away.
constexpr std::size_t shortest_watched = 4;

/// Past this, a value that a name gave away is a document rather than a key, and too slow to search for.
constexpr std::size_t longest_watched = 8192;

/// A shorter secret is masked only as a whole word.
constexpr std::size_t shortest_unmistakable = 8;

std::size_t first_two_bytes(std::string_view text) {
  return static_cast<std::size_t>(static_cast<unsigned char>(text[0])) << 8 |
         static_cast<unsigned char>(text[1]);
}

/// Calls `visit(layer, position)` for the text and for what it decodes to, two encodings deep, as with JSON
/// in an HTML attribute. `position` turns an offset in the layer into one in the text.
void for_each_layer(std::string_view text, const auto& visit) {
  constexpr std::array encodings{Encoding::percent, Encoding::backslash, Encoding::html};
  const auto for_each_decoding = [&](std::string_view layer, const auto& use) {
    for (const Encoding encoding : encodings) {
      if (const auto decoded = decode_with_positions(layer, encoding)) use(*decoded);
    }
  };
  visit(text, [](std::size_t at) { return at; });
  for_each_decoding(text, [&](const Decoded& once) {
    visit(once.text, [&](std::size_t at) { return once.starts[at]; });
    for_each_decoding(once.text, [&](const Decoded& twice) {
      visit(twice.text, [&](std::size_t at) { return once.starts[twice.starts[at]]; });
    });
  });
}

/// The secret, and what decoding a text does not undo: a plus for a space, hexadecimal, and base64 at each of
/// the three offsets that it can have in a longer text.
std::vector<std::string> spellings_of(const std::string& secret) {
  if (secret.size() < shortest_watched) return {};
  const std::span bytes(reinterpret_cast<const unsigned char*>(secret.data()), secret.size());
  std::vector<std::string> spellings{fmt::format("{:02x}", fmt::join(bytes, "")),
                                     fmt::format("{:02X}", fmt::join(bytes, "")), to_base64(secret)};
  for (std::size_t offset = 0; offset < 3; ++offset) {
    const std::string whole_groups = to_base64(secret.substr(offset, (secret.size() - offset) / 3 * 3));
    spellings.push_back(whole_groups);
    spellings.push_back(replace_all(replace_all(whole_groups, "+", "-"), "/", "_"));
  }
  std::erase_if(spellings,
                [](const std::string& spelling) { return spelling.size() < shortest_unmistakable; });
  spellings.insert(spellings.end(), {secret, replace_all(secret, " ", "+")});
  return spellings;
}

/// How much of the text from `at` is the secret: all of it, the start of one that was cut short, or nothing.
std::size_t matching_length(std::string_view text, std::size_t at, std::string_view secret) {
  const auto length =
      static_cast<std::size_t>(std::ranges::mismatch(secret, text.substr(at)).in1 - secret.begin());
  const std::string_view after = text.substr(at + length);
  if (length < secret.size()) return length >= shortest_unmistakable && after.starts_with("...") ? length : 0;

  // The password "password" must not take the name of its own field.
  const bool is_a_key = after.starts_with('=') || after.starts_with(':') || after.starts_with("\":");
  if (is_a_key && is_secret_name(secret) && secret.find_first_of("0123456789") == std::string_view::npos)
    return 0;

  const auto is_letter = [](unsigned char c) { return std::isalnum(c) != 0; };
  const bool inside_a_word =
      (at > 0 && is_letter(text[at - 1])) || (!after.empty() && is_letter(after.front()));
  return inside_a_word && length < shortest_unmistakable ? 0 : length;
}

/// Marks the bytes of the placeholders that a text already has.
std::vector<bool> already_masked(std::string_view text) {
  std::vector<bool> marks;
  for (const Piece& piece : pieces_of(text)) {
    marks.insert(marks.end(), piece.is_variable ? placeholder(piece.text).size() : piece.text.size(),
                 piece.is_variable);
  }
  marks.push_back(false);
  return marks;
}

}  // namespace

Secrets::Secrets(const std::vector<std::string>& known) : known_(known) {
  std::erase(known_, "");
  for (const std::string& secret : known_) enter({.value = secret}, "");
}

void Secrets::learn(std::string_view text, Whereabouts source) { find_by_place(text, source); }

std::string Secrets::mask(std::string_view text, Whereabouts source) {
  std::vector<Hit> hits = find_by_place(text, source);
  const std::vector<bool> taken = already_masked(text);
  std::ranges::copy_if(find_by_value(text), std::back_inserter(hits),
                       [&](const Hit& hit) { return !taken[hit.begin]; });
  std::ranges::sort(hits, [](const Hit& a, const Hit& b) {
    return std::tie(a.begin, b.end, a.secret) < std::tie(b.begin, a.end, b.secret);
  });

  std::string out;
  std::size_t done = 0;
  for (const Hit& hit : hits) {
    if (hit.end <= done || hit.begin == hit.end) continue;
    if (hit.begin > done) out += text.substr(done, hit.begin - done);
    name(hit.secret, "value");
    out += placeholder(variables_[hit.secret]);
    done = hit.end;
  }
  return out.append(text.substr(done));
}

std::vector<Secrets::Hit> Secrets::find_by_place(std::string_view text, Whereabouts source) {
  std::vector<Hit> hits;
  // The first reading of a stretch wins: once decoded, a secret's own quotes or ampersands would cut it
  // short.
  std::vector<bool> taken = already_masked(text);
  const auto accept = [&](std::vector<FoundSecret> findings, std::string_view layer, const auto& position) {
    for (FoundSecret& finding : findings) {
      const auto start = static_cast<std::size_t>(finding.written.data() - layer.data());
      for (const std::string& known : known_) {  // which may go on past a space
        if (!finding.written.empty() && known.size() > finding.written.size() &&
            layer.substr(start).starts_with(known)) {
          finding = {layer.substr(start, known.size()), known, finding.name};
        }
      }
      const std::size_t begin = position(start);
      const std::size_t end = position(start + finding.written.size());
      if (begin != end && taken[begin]) continue;
      for (std::size_t i = begin; i < end; ++i) taken[i] = true;
      hits.push_back({begin, end, enter(finding, source.actor)});
    }
  };
  accept(find_secrets_by_name(source.field, text), text, std::identity());
  for_each_layer(text, [&](std::string_view layer, const auto& position) {
    accept(find_secrets(layer), layer, position);
  });
  return hits;
}

std::vector<Secrets::Hit> Secrets::find_by_value(std::string_view text) const {
  std::vector<Hit> hits;
  if (watched_.empty()) return hits;
  for_each_layer(text, [&](std::string_view layer, const auto& position) {
    for (std::size_t at = 0; at + shortest_watched <= layer.size(); ++at) {
      if (!watched_starts_[first_two_bytes(layer.substr(at))]) continue;
      const auto candidates = watched_.find(layer.substr(at, shortest_watched));
      if (candidates == watched_.end()) continue;
      for (const auto& [spelling, secret] : candidates->second) {
        if (const std::size_t length = matching_length(layer, at, spelling))
          hits.push_back({position(at), position(at + length), secret});
      }
    }
  });
  return hits;
}

std::size_t Secrets::enter(const FoundSecret& finding, std::string_view actor) {
  // Whether a plus or a percent sign was an escape is a guess, so the secret is watched for both ways.
  const std::string written(finding.written.empty() ? finding.value : finding.written);
  const auto same = by_spelling_.find(by_spelling_.contains(finding.value) ? finding.value : written);
  const std::size_t secret = same == by_spelling_.end() ? variables_.size() : same->second;
  if (secret == variables_.size()) variables_.emplace_back();
  if (!finding.name.empty()) name(secret, fmt::format("{} {}", actor, finding.name));

  by_spelling_.emplace(finding.value, secret);
  by_spelling_.emplace(written, secret);
  if (finding.is_doubtful || (written.size() > longest_watched && !finding.name.empty())) return secret;
  watch_for(written, secret);
  for (const std::string& spelling : spellings_of(finding.value)) watch_for(spelling, secret);
  return secret;
}

void Secrets::watch_for(const std::string& spelling, std::size_t secret) {
  if (spelling.size() < shortest_watched) return;
  watched_[spelling.substr(0, shortest_watched)].emplace(spelling, secret);
  watched_starts_.set(first_two_bytes(spelling));
}

void Secrets::name(std::size_t secret, std::string_view description) {
  if (!variables_[secret].empty()) return;
  const std::string stem = secret_variable(description);
  std::string variable = stem;
  while (variable_uses_.contains(variable)) variable = fmt::format("{}_{}", stem, ++variable_uses_[stem]);
  variable_uses_[variable] = 1;
  variables_[secret] = std::move(variable);
}

}  // namespace runabout
