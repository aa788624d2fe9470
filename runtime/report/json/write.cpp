// Writes the JSON report straight into a string: as a tree of values, a large run would take ten times the
// memory.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/formats.hpp"
#include "report/json/schema.hpp"
#include "report/pairs.hpp"
#include "report/printable.hpp"
#include "run/verdict.hpp"
#include "support/base64.hpp"
#include "support/json.hpp"

namespace runabout {
namespace {

/// Complete for a thousand steps. Past that, the matrix in "pairs" still holds them all.
constexpr std::size_t most_unseen_pairs = 1'000'000;

/// Down to the keys of a failure, each item gets a line.
constexpr std::size_t indented_levels = 5;

class Writer {
 public:
  std::string take() { return std::move(out_); }

  void operator()(std::string_view name, const auto& member) {
    key(name);
    write(member);
  }

  void if_present(std::string_view name, const auto& member) { (*this)(name, member); }
  void unless_absent(std::string_view name, const auto& optional) {
    if (optional) (*this)(name, *optional);
  }

  template <typename T>
  void write(const T& value) {
    if constexpr (std::is_integral_v<T>) {
      out_ += fmt::to_string(value);
    } else {
      enclose("{}", [&] {
        write_derived(value);
        schema::fields(value, *this);
      });
    }
  }

 private:
  void write(const std::string& text) { out_ += to_json(text); }
  void write(std::string_view text) { write(std::string(text)); }
  void write(double number) { out_ += to_json(number); }
  void write(Duration duration) { write(in_seconds(duration)); }
  void write(FailureKind kind) { write(kind_name(kind)); }
  void write(Status status) { write(status_name(status)); }
  void write(Blame blame) { write(std::string_view(blame == Blame::input ? "input" : "environment")); }
  void write(const Artifact& artifact) { out_ += to_json(to_value(artifact)); }

  void write(schema::Bytes<const std::string> text) {
    is_utf8(text.bytes) ? write(text.bytes) : tagged("base64", to_base64(text.bytes));
  }

  void write(schema::Packed<const std::vector<std::uint64_t>> packed) {
    std::string bytes;
    bytes.reserve(packed.hashes.size() * sizeof(std::uint64_t));
    for (const std::uint64_t hash : packed.hashes) {
      for (int shift = 56; shift >= 0; shift -= 8) bytes += static_cast<char>(hash >> shift);
    }
    out_.append("\"").append(to_base64(bytes)).append("\"");
  }

  /// A cell of a row. What JSON has no word for becomes an object with one key.
  void write(const Value& cell) {
    if (const auto* text = cell.as<std::string>()) {
      write(schema::Bytes{*text});
    } else if (const auto* blob = cell.as<Blob>()) {
      tagged("blob", to_base64(blob->bytes));
    } else if (const auto* real = cell.as<double>(); real && !std::isfinite(*real)) {
      tagged("real", fmt::to_string(*real));
    } else if (cell.as<Object>()) {
      tagged("object", cell);
    } else {
      out_ += to_json(cell);
    }
  }

  template <typename T>
  void write(const std::optional<T>& optional) {
    optional ? write(*optional) : write(Value());
  }

  template <typename T>
  void write(const std::vector<T>& items) {
    list(items, [&](const T& item) { write(item); });
  }

  template <typename Key>
  void write(const std::map<Key, std::uint64_t>& counts) {
    enclose("{}", [&] {
      for (const auto& [name, count] : counts) {
        start_item();
        out_ += fmt::format("{}:{}", to_json(fmt::to_string(name)), count);
      }
    });
  }

  // Keys that are worked out from what is stored.

  void write_derived(const auto&) {}
  void write_derived(const RunResult& run) { (*this)("status", status_of(run)); }

  void write_derived(const Result& result) {
    (*this)("format", schema::version);
    (*this)("status", status_of(result));
  }

  void write_derived(const ReportedTrail& trail) {
    key("steps");
    list(trail.executions, [&](const ReportedExecution& e) { tuple(e.label, e.step, e.run, e.draws); });
    const auto has_details = [](const ReportedExecution& e) {
      return !e.shown.empty() || !e.no_effect.empty() || !e.exchanges.empty();
    };
    if (std::ranges::any_of(trail.executions, has_details)) (*this)("details", trail.executions);
  }

  void write_derived(const CoverageSummary& coverage) {
    const PairCounts pairs = count_pairs(coverage);
    (*this)("distinct_orderings", coverage.orderings.size());
    key("steps");
    list(coverage.steps, [&](const StepCoverage& step) { tuple(step.name, step.executions, step.trails); });
    (*this)("possible_pairs", pairs.possible());
    (*this)("excluded_pairs", pairs.excluded);
    (*this)("unseen_pair_count", pairs.unseen);

    std::vector<std::string> quoted;
    quoted.reserve(coverage.steps.size());
    for (const StepCoverage& step : coverage.steps) quoted.push_back(to_json(step.name));
    key("unseen_pairs");
    list(unseen_pairs(coverage, most_unseen_pairs), [&](const auto& pair) {
      out_.append("[").append(quoted[pair.first]).append(",").append(quoted[pair.second]).append("]");
    });
  }

  // Punctuation.

  void tagged(const std::string& tag, const Value& value) { out_ += to_json(Object{{tag, value}}); }

  void tuple(const auto&... items) {
    enclose("[]", [&] { ((start_item(), write(items)), ...); });
  }

  void list(const auto& items, const auto& write_item) {
    enclose("[]", [&] {
      for (const auto& item : items) {
        start_item();
        write_item(item);
      }
    });
  }

  void enclose(std::string_view brackets, const auto& write_items) {
    out_ += brackets.front();
    ++level_;
    write_items();
    const bool was_indented = level_-- <= indented_levels;
    if (was_indented && !just_opened()) start_line();
    out_ += brackets.back();
  }

  /// One of our own, which needs no escaping.
  void key(std::string_view name) {
    start_item();
    out_.append("\"").append(name).append("\"");
    out_ += level_ <= indented_levels ? ": " : ":";
  }

  void start_item() {
    if (!just_opened()) out_ += ',';
    if (level_ <= indented_levels) start_line();
  }

  bool just_opened() const { return out_.back() == '[' || out_.back() == '{'; }
  void start_line() { out_.append("\n").append(2 * level_, ' '); }

  std::string out_;
  std::size_t level_ = 0;
};

}  // namespace

std::string json_report(const Result& result) {
  Writer writer;
  writer.write(result);
  return writer.take() + '\n';
}

}  // namespace runabout
