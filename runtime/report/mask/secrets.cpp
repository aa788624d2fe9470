#include "report/mask/secrets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstring>
#include <span>
#include <utility>

#include "report/mask/placeholder.hpp"
#include "support/base64.hpp"
#include "support/regex.hpp"
#include "support/secret_names.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

constexpr std::size_t shortest_watched = 4;  ///< A shorter secret is masked only where a name gives it away,
constexpr std::size_t shortest_unmistakable = 8;  ///< and one shorter than this only as a whole word.
constexpr std::size_t longest_watched = 65536;    ///< Past this it is a document rather than a key.
constexpr std::size_t most_encoded = 10'000;  ///< Later secrets come from lists, and are watched only plain.
constexpr int start_bits = 22;

std::size_t hash_of_start(const char* start, std::size_t length) {
  std::uint64_t bytes = 0;
  std::memcpy(&bytes, start, length);
  return bytes * 0x9E37'79B9'7F4A'7C15 >> (64 - start_bits);
}

/// What a text's readings do not undo: hexadecimal, and base64 at each of the three offsets that the secret
/// can have in a longer text.
std::vector<std::string> encodings_of(const std::string& secret) {
  const std::span bytes(reinterpret_cast<const unsigned char*>(secret.data()), secret.size());
  std::vector<std::string> spellings{fmt::format("{:02x}", fmt::join(bytes, "")),
                                     fmt::format("{:02X}", fmt::join(bytes, "")), to_base64(secret)};
  for (std::size_t offset = 0; offset < 3; ++offset) {
    spellings.push_back(to_base64(secret.substr(offset, (secret.size() - offset) / 3 * 3)));
    spellings.push_back(replace_all(replace_all(spellings.back(), "+", "-"), "/", "_"));
  }
  std::erase_if(spellings, [](const std::string& each) { return each.size() < shortest_unmistakable; });
  return spellings;
}

/// To mask these in ordinary text would garble it, and so give them away.
bool is_stock(std::string_view word) {
  return is_plain_word(word) &&
         (is_secret_name(word) ||
          is_among({"admin", "root", "user", "guest", "test", "demo", "example", "default", "login",
                    "postgres", "mysql", "mariadb", "redis", "runabout"},
                   lower_case(word)));
}

/// Whether what matched a secret between `before` and `after` is ordinary text all the same.
bool is_ordinary(std::string_view before, std::string_view match, std::string_view after, bool is_ours,
                 Voice voice) {
  const auto is_letter = [](unsigned char c) { return std::isalnum(c) != 0; };
  const bool is_word = is_plain_word(match);
  if ((!before.empty() && is_letter(before.back())) || (!after.empty() && is_letter(after.front())))
    return match.size() < shortest_unmistakable || (is_word && (is_ours || is_stock(match)));
  if (!is_word) return false;
  const bool is_value = (before.empty() || before.ends_with('=') || before.ends_with('"')) &&
                        !after.starts_with("\":") &&
                        (after.empty() || after.starts_with('&') || after.starts_with('"'));
  if (is_stock(match)) return voice != Voice::user || !is_value;
  return is_ours && (!is_value || before.ends_with("tep \""));
}

/// How much of a text is our own words.
std::size_t own_length(std::string_view text, Voice voice) {
  return voice == Voice::ours ? std::min(text.find('\n'), text.size()) : 0;
}

}  // namespace

std::string Secrets::mask(std::string_view text, Whereabouts where) {
  const std::vector<Reading> readings = readings_of(text);
  std::vector<Hit> hits = find_by_place(readings, where);
  for (const Reading& reading : readings) find_by_value(reading, where.voice, hits);
  std::ranges::stable_sort(
      hits, [](const Hit& a, const Hit& b) { return std::tie(a.begin, b.end) < std::tie(b.begin, a.end); });
  std::string out;
  std::size_t done = 0;
  for (const Hit& hit : hits) {
    if (hit.end <= done || hit.begin == hit.end) continue;
    if (hit.begin > done) out += text.substr(done, hit.begin - done);
    out += hit.secret == std::string::npos ? std::string(text.substr(hit.begin, hit.end - hit.begin))
                                           : placeholder(variable_of(hit.secret));
    done = hit.end;
  }
  return out.append(text.substr(done));
}

void Secrets::catch_up() {
  for (const auto& [name, text] : std::exchange(settings, {})) {
    find_secrets(name, text,
                 [&](const FoundSecret& found) { enter({found.written, found.value, found.name}); });
  }
  for (const std::string& secret : std::exchange(given, {})) enter({secret, secret, "value"});
}

std::vector<Secrets::Hit> Secrets::find_by_place(const std::vector<Reading>& readings, Whereabouts where) {
  const std::string_view text = readings.front().text();
  catch_up();
  // The first reading of a stretch wins: once decoded, a secret's own quotes or ampersands would cut it
  // short.
  std::vector<Hit> hits;
  std::vector<bool> taken(text.size() + 1);
  const auto take = [&](const Hit& hit) {
    std::fill_n(taken.begin() + static_cast<std::ptrdiff_t>(hit.begin), hit.end - hit.begin, true);
    hits.push_back(hit);
  };
  for (const Piece& piece :
       pieces_of(text)) {  // a placeholder that is there stays, and no other secret gets it
    if (!piece.is_variable) continue;
    variable_uses_.emplace(piece.text, 1);
    take({begin_in(text, piece.text) - 2, end_in(text, piece.text) + 2, std::string::npos});
  }
  const std::size_t own = own_length(text, where.voice);
  for (const Reading& reading : readings) {
    find_secrets(&reading == readings.data() ? where.field : "", reading.text(), [&](FoundSecret found) {
      const std::size_t start = begin_in(reading.text(), found.written);
      const std::size_t begin = reading.origin_of(start);
      if (!found.written.empty()) {
        const bool is_advice =
            begin < own && is_plain_word(found.written) && !by_value_.contains(found.value);
        if (taken[begin] || is_advice) return;
        // A secret that is known may go on past a space.
        const Hit known = longest_watched_at(reading.text(), start);
        if (const auto longer = reading.text().substr(start, known.end - known.begin);
            longer.size() > found.written.size())
          found = {longer, std::string(longer), found.name};
      }
      found.name = fmt::format("{} {}", where.actor, found.name);
      take({begin, reading.origin_of(start + found.written.size()),
            enter(found, where.actor.empty() ? 1 : 2)});
    });
  }
  return hits;
}

void Secrets::find_by_value(const Reading& reading, Voice voice, std::vector<Hit>& hits) const {
  const std::string_view text = reading.text();
  const std::size_t own = own_length(text, voice);
  const auto may_start = [&](std::size_t at, std::size_t length) {
    return at + length <= text.size() && watched_starts_[hash_of_start(text.data() + at, length)];
  };
  for (std::size_t at = 0; at < text.size() && !watched_.empty(); ++at) {
    if (!may_start(at, shortest_watched) && !may_start(at, shortest_unmistakable)) continue;
    stop_if_interrupted_in(text);
    const Hit hit = longest_watched_at(text, at);
    const std::string_view match = text.substr(at, hit.end - hit.begin);
    if (!match.empty() && is_ordinary(text.substr(0, at), match, text.substr(hit.end), at < own, voice))
      continue;
    if (!match.empty()) hits.push_back({reading.origin_of(at), reading.origin_of(hit.end), hit.secret});
    at = std::max(at + 1, hit.end) - 1;
  }
}

/// A whole spelling or the start of one that was cut short, else an empty hit where to go on. In sorted order
/// the best match is a neighbour.
Secrets::Hit Secrets::longest_watched_at(std::string_view text, std::size_t at) const {
  const std::string_view rest = text.substr(at);
  std::size_t shared = 0;
  std::size_t furthest = 0;
  const auto fits = [&](const std::string& spelling) {
    shared = std::ranges::mismatch(spelling, rest).in1 - spelling.begin();
    furthest = std::max(furthest, shared);
    return shared == spelling.size() ||
           (shared >= shortest_unmistakable && rest.substr(shared).starts_with("..."));
  };
  auto next = watched_.upper_bound(rest);
  if (next != watched_.end() && fits(next->first)) return {at, at + shared, next->second};
  for (; next != watched_.begin(); next = watched_.upper_bound(rest.substr(0, shared))) {
    if (fits((--next)->first)) return {at, at + shared, next->second};
  }
  // To go back over a long near miss would take quadratic time.
  const std::size_t skipped = at + furthest - std::min<std::size_t>(furthest, 64);
  return {skipped, skipped};
}

std::size_t Secrets::enter(const FoundSecret& found, int rank) {
  // Whether a plus or a percent sign was an escape is a guess, so the secret is looked up both ways.
  const std::string written(found.written);
  const bool is_as_written =
      !by_value_.contains(found.value) && by_value_.contains(written) && !written.empty();
  const auto [known, is_new] = by_value_.emplace(is_as_written ? written : found.value, entries_.size());
  const auto& [value, secret] = *known;
  Entry& entry = is_new ? entries_.emplace_back(found.name, rank) : entries_[secret];
  if (rank > entry.rank) std::tie(entry.description, entry.rank) = std::tie(found.name, rank);
  if (found.is_doubtful || value.size() < shortest_watched || value.size() > longest_watched ||
      std::exchange(entry.is_watched, true))
    return secret;

  std::vector<std::string> spellings =
      secret < most_encoded ? encodings_of(value) : std::vector<std::string>();
  spellings.insert(spellings.end(), {written, replace_all(value, " ", "+")});
  for (const Reading& reading : readings_of(value)) spellings.emplace_back(reading.text());
  watched_starts_.resize(std::size_t{1} << start_bits);
  for (const std::string& spelling : spellings) {
    if (spelling.size() < shortest_watched) continue;
    const std::size_t start =
        spelling.size() < shortest_unmistakable ? shortest_watched : shortest_unmistakable;
    watched_starts_[hash_of_start(spelling.data(), start)] = true;
    watched_.emplace(spelling, secret);
  }
  watched_[value] = secret;  // though it is also a spelling of another
  return secret;
}

const std::string& Secrets::variable_of(std::size_t secret) {
  std::string& variable = entries_[secret].variable;
  if (!variable.empty()) return variable;
  const std::string stem = variable = secret_variable(entries_[secret].description);
  while (!variable_uses_.emplace(variable, 1).second)
    variable = fmt::format("{}_{}", stem, ++variable_uses_[stem]);
  return variable;
}

}  // namespace runabout
