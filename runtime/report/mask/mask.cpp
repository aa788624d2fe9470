// Knows which strings of a result may hold secrets.
#include "report/mask.hpp"

#include <functional>
#include <set>

#include "report/mask/secrets.hpp"
#include "support/secret_names.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

/// Hands each such string to a function, which may change it.
class TextVisitor {
 public:
  explicit TextVisitor(std::function<void(std::string&, Whereabouts)> visit) : visit_(std::move(visit)) {}

  void over(Result& result) {
    for (RunResult& run : result.runs) over(run);
    over(result.error);
  }

 private:
  void over(std::string& text, Whereabouts source = {}) {
    if (!text.empty()) visit_(text, source);
  }

  /// Our own sentences, in which a step's name stays whole whatever it looks like.
  void over_sentence(std::string& text) {
    constexpr std::string_view marker = "tep \"";
    std::string out;
    std::size_t done = 0;
    for (std::size_t at = text.find(marker); at != std::string::npos; at = text.find(marker, at + 1)) {
      const std::size_t begin = at + marker.size();
      const std::string name = text.substr(begin, text.find('"', begin) - begin);
      if (begin < done || !step_names_.contains(name)) continue;
      std::string before = text.substr(done, begin - done);
      over(before);
      out += before + name;
      done = begin + name.size();
    }
    std::string rest = text.substr(done);
    over(rest);
    text = out + rest;
  }

  void over(Exchange& exchange) {
    const std::string_view actor = exchange.actor;
    over(exchange.request.url, {"", actor});
    for (auto& [name, value] : exchange.request.headers) over(value, {name, actor});
    over(exchange.request.body, {"", actor});
    for (Part& part : exchange.request.parts) {
      over(part.content, {part.name, actor});
      over(part.filename);
    }
    for (auto& [name, value] : exchange.response.headers) over(value, {name, actor});
    over(exchange.response.body, {"", actor});
  }

  void over(ReportedTrail& trail) {
    for (ReportedExecution& execution : trail.executions) {
      step_names_.insert(execution.step);
      for (Exchange& exchange : execution.exchanges) over(exchange);
      for (std::string& shown : execution.shown) over(shown);
      over(execution.no_effect);
    }
  }

  /// A cell of any type becomes text if it holds a secret.
  void over(Value& cell, std::string_view column) {
    const std::string plain = plain_text(cell);
    std::string text = plain;
    over(text, {column, ""});
    if (text != plain) cell = std::move(text);
  }

  void over(Row& row, const std::vector<std::string>& columns) {
    std::string setting;  // in a table of settings, one column names what another holds
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (lower_case(columns[i]).ends_with("name") || lower_case(columns[i]).ends_with("key"))
        setting = plain_text(row[i]);
    }
    for (std::size_t i = 0; i < row.size(); ++i) {
      const bool is_setting = lower_case(columns[i]).ends_with("value") && is_secret_name(setting);
      over(row[i], is_setting ? setting : columns[i]);
    }
  }

  void over(ReportedFailure& reported) {
    over(reported.trail);
    for (TableChanges& table : reported.changes) {
      for (RowChange& change : table.rows) {
        over(change.before, table.columns);
        over(change.after, table.columns);
      }
    }
    over_sentence(reported.failure.message);
    over(reported.app_log);
    over(reported.step_log);
    if (reported.reproduction) over_sentence(reported.reproduction->diagnosis);
  }

  void over(std::optional<ReportedError>& error) {
    if (!error) return;
    if (error->trail) over(*error->trail);
    over_sentence(error->problem.message);
  }

  void over(StepCoverage& step) {
    step_names_.insert(step.name);
    std::map<std::string, std::uint64_t> reasons;
    for (const auto& [reason, count] : step.no_effect) {
      std::string text = reason;
      over(text);
      reasons[text] += count;
    }
    step.no_effect = std::move(reasons);
  }

  void over(RunResult& run) {
    step_names_.insert(run.coverage.never_ran.begin(), run.coverage.never_ran.end());
    for (StepCoverage& step : run.coverage.steps) over(step);
    for (ReportedFailure& failure : run.failures) over(failure);
    over(run.error);
    if (run.trails) {
      for (ReportedTrail& trail : *run.trails) over(trail);
    }
    for (std::string& sentence : run.unmet_effects) over_sentence(sentence);
    for (KnownFailureCount& count : run.known_failures) {
      for (HiddenKind& kind : count.kinds) over(kind.message);
    }
    for (std::string& sentence : run.notes) over_sentence(sentence);
  }

  std::function<void(std::string&, Whereabouts)> visit_;
  std::set<std::string> step_names_;
};

}  // namespace

Result masked(Result result, const std::vector<std::string>& known_secrets) {
  Secrets secrets(known_secrets);
  TextVisitor([&](const std::string& text, Whereabouts source) { secrets.learn(text, source); }).over(result);
  TextVisitor([&](std::string& text, Whereabouts source) { text = secrets.mask(text, source); }).over(result);
  return result;
}

std::string masked(std::string_view text, const std::vector<std::string>& known_secrets) {
  return Secrets(known_secrets).mask(text, {});
}

}  // namespace runabout
