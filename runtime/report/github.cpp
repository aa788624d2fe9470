#include "report/github.hpp"

#include <cstdlib>
#include <filesystem>

#include "report/console.hpp"
#include "report/wording.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

std::string escape_message(std::string_view text) {
  return replace_all(replace_all(printable(trim(text)), "%", "%25"), "\n", "%0A");
}

std::string escape_property(std::string_view text) {
  return replace_all(replace_all(escape_message(text), ":", "%3A"), ",", "%2C");
}

std::string in_workspace(const std::string& file) {
  const char* workspace = std::getenv("GITHUB_WORKSPACE");
  if (!workspace) return file;
  std::error_code ignored;
  const auto relative =
      std::filesystem::absolute(file, ignored).lexically_normal().lexically_relative(workspace);
  return relative.empty() || *relative.begin() == ".." ? file : relative.string();
}

std::string annotation(const Place& place, std::string_view heading, std::string_view message) {
  std::string where;
  if (!place.file.empty()) {
    where = "file=" + escape_property(in_workspace(place.file)) + ',';
    if (place.line > 0) where += fmt::format("line={},", place.line);
  }
  return fmt::format("::error {}title={}::{}\n", where, escape_property(heading), escape_message(message));
}

}  // namespace

bool on_github_actions() {
  const char* value = std::getenv("GITHUB_ACTIONS");
  return value != nullptr && std::string_view(value) == "true";
}

std::string without_log_commands(std::string_view text) { return replace_all(text, "##[", "##\\x5b"); }

std::string github_annotations(const Result& result) {
  std::string out;
  for (const RunResult& run : result.runs) {
    for (const ReportedFailure& reported : run.failures) {
      const Place& own = reported.failure.place;
      out += annotation(own.file.empty() ? run.place : own, title(run), console_failure(reported, {}));
    }
    for (const std::string& sentence : run.unmet_effects) out += annotation(run.place, title(run), sentence);
    if (run.error) out += annotation(run.place, title(run), console_error(*run.error, {}));
  }
  if (const auto error = overall_error(result)) out += annotation({}, "runabout", console_error(*error, {}));
  return out;
}

}  // namespace runabout
