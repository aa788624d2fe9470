// Turns a JSON report back into a result, checking all that the other reports rely on.
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <utility>

#include "report/json.hpp"
#include "report/json/schema.hpp"
#include "support/base64.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

/// One place in the document, which may hold nothing.
class Reader {
 public:
  explicit Reader(const Value* value, std::string pointer = "")
      : value_(value), pointer_(std::move(pointer)) {}

  void operator()(std::string_view name, auto&& member) const { at(name).read(member); }
  void if_present(std::string_view name, auto& member) const {
    if (has(name)) (*this)(name, member);
  }
  void unless_absent(std::string_view name, auto& optional) const { (*this)(name, optional); }

  template <typename T>
  void read(T& value) const {
    if constexpr (std::is_integral_v<T>) {
      const auto number = as<std::int64_t>("a whole number");
      if (!std::in_range<T>(number)) refuse("a whole number in range");
      value = static_cast<T>(number);
    } else {
      schema::fields(value, *this);
      finish(value);
    }
  }

 private:
  void read(bool& flag) const { flag = as<bool>("true or false"); }
  void read(std::string& text) const { text = as<std::string>("text"); }

  void read(double& number) const {
    const auto* whole = value_ ? value_->as<std::int64_t>() : nullptr;
    number = whole ? static_cast<double>(*whole) : as<double>("a number");
  }

  void read(Duration& duration) const {
    double seconds = 0;
    read(seconds);
    if (seconds < 0 || seconds > 1e9) refuse("a number of seconds");
    duration = Duration(std::llround(seconds * 1e9));
  }

  void read(FailureKind& kind) const {
    const auto named = failure_kind_named(as<std::string>("text"));
    if (!named) refuse("a kind of failure");
    kind = *named;
  }

  void read(Blame& blame) const {
    const auto& name = as<std::string>("text");
    if (name != "input" && name != "environment") refuse(R"("input" or "environment")");
    blame = name == "input" ? Blame::input : Blame::environment;
  }

  void read(Artifact& artifact) const {
    as<Object>("an object");
    try {
      artifact = artifact_from(*value_);
    } catch (const Error& error) {
      throw input_error("bad_report", "in {}, {}", pointer_, error.what());
    }
  }

  void read(schema::Bytes<std::string> text) const {
    text.bytes = has("base64") ? at("base64").decoded() : as<std::string>("text");
  }

  void read(schema::Packed<std::vector<std::uint64_t>> packed) const {
    const std::string bytes = decoded();
    if (bytes.size() % sizeof(std::uint64_t) != 0) refuse("hashes of 8 bytes each");
    packed.hashes.resize(bytes.size() / sizeof(std::uint64_t));
    for (std::size_t i = 0; i < bytes.size(); ++i) {
      std::uint64_t& hash = packed.hashes[i / sizeof(std::uint64_t)];
      hash = hash << 8 | static_cast<unsigned char>(bytes[i]);
    }
    if (!std::ranges::is_sorted(packed.hashes)) refuse("hashes in rising order");
  }

  void read(Value& cell) const {
    if (has("base64")) {
      cell = at("base64").decoded();
    } else if (has("blob")) {
      cell = Blob{at("blob").decoded()};
    } else if (has("real")) {
      cell = std::strtod(at("real").as<std::string>("text").c_str(), nullptr);
    } else {
      cell = has("object") ? *value_->find("object") : *value_;
    }
  }

  template <typename T>
  void read(std::optional<T>& optional) const {
    if (value_ && !value_->is_null()) read(optional.emplace());
  }

  template <typename T>
  void read(std::vector<T>& items) const {
    items.resize(as<List>("a list").size());
    for (std::size_t i = 0; i < items.size(); ++i) at(i).read(items[i]);
  }

  void read(std::map<std::string, std::uint64_t>& counts) const {
    for (const auto& [name, count] : as<Object>("an object")) child(&count, name).read(counts[name]);
  }

  void read(std::map<int, std::uint64_t>& counts) const {
    for (const auto& [name, count] : as<Object>("an object")) {
      const auto status = parse_integer(name);
      if (!status || !std::in_range<int>(*status)) refuse("counts by HTTP status");
      child(&count, name).read(counts[static_cast<int>(*status)]);
    }
  }

  // What the list of keys does not say: tuples, and how members must agree.

  void finish(const auto&) const {}

  void finish(ReportedTrail& trail) const {
    const Reader steps = at("steps");
    trail.executions.resize(steps.as<List>("a list").size());
    for (std::size_t i = 0; i < trail.executions.size(); ++i) {
      ReportedExecution& execution = trail.executions[i];
      const Reader tuple = steps.at(i);
      tuple.at(0).read(execution.label);
      tuple.at(1).read(execution.step);
      tuple.at(2).read(execution.run);
      tuple.at(3).read(execution.draws);
      if (has("details")) at("details").at(i).read(execution);
    }
  }

  void finish(TableChanges& changes) const {
    const auto fits = [&](const Row& row) { return row.empty() || row.size() == changes.columns.size(); };
    for (const RowChange& change : changes.rows) {
      if (!fits(change.before) || !fits(change.after)) at("rows").refuse("rows with a cell for each column");
    }
  }

  void finish(CoverageSummary& coverage) const {
    const auto fits = [&](const auto& row) { return row.size() == coverage.steps.size(); };
    if (!fits(coverage.pairs) || !std::ranges::all_of(coverage.pairs, fits)) {
      at("pairs").refuse("a square with a row and a column for each step");
    }
  }

  void finish(Shard& shard) const {
    if (shard.index < 1 || shard.index > shard.count) refuse("an index from 1 to the count");
  }

  void finish(Result& result) const {
    if (result.signal < 0 || result.signal > 127) at("signal").refuse("0 or the number of a signal");
  }

  // Moving about.

  bool has(std::string_view name) const { return value_ != nullptr && value_->find(name) != nullptr; }

  Reader child(const Value* value, const auto& name) const {
    return Reader(value, fmt::format("{}/{}", pointer_, name));
  }

  Reader at(std::string_view name) const {
    as<Object>("an object");
    return child(value_->find(name), name);
  }

  Reader at(std::size_t index) const {
    const auto& items = as<List>("a list");
    return child(index < items.size() ? &items[index] : nullptr, index);
  }

  template <typename T>
  const T& as(std::string_view wanted) const {
    const T* found = value_ ? value_->as<T>() : nullptr;
    if (!found) refuse(wanted);
    return *found;
  }

  std::string decoded() const {
    auto bytes = from_base64(as<std::string>("base64 text"));
    if (!bytes) refuse("base64 text");
    return std::move(*bytes);
  }

  [[noreturn]] void refuse(std::string_view wanted) const {
    throw input_error("bad_report", "{} must be {}, but is {}. Give a report as --json wrote it.", pointer_,
                      wanted, value_ ? display(*value_) : "missing");
  }

  const Value* value_;
  std::string pointer_;
};

}  // namespace

Result result_from_json(std::string_view text) {
  const Value document = parse_json(text);
  const Value* format = document.find("format");
  const auto* version = format ? format->as<std::int64_t>() : nullptr;
  if (version && *version > schema::version) {
    throw input_error("bad_report",
                      "it is in format {}, and this runabout reads format {}. Upgrade runabout.", *version,
                      schema::version);
  }
  if (!version || *version != schema::version || !document.find("runs")) {
    throw input_error("bad_report",
                      R"(it is no report, which has "format": {} and "runs". Give a file that --json wrote.)",
                      schema::version);
  }
  Result result;
  Reader(&document).read(result);
  return result;
}

}  // namespace runabout
