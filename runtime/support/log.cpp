#include "support/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <set>

namespace runabout {
namespace {

std::function<std::string(std::string_view)> line_filter;

void log(spdlog::level::level_enum level, const char* prefix, std::string_view line) {
  static spdlog::logger logger = [] {
    spdlog::logger made("runabout", std::make_shared<spdlog::sinks::stderr_sink_st>());
    made.set_pattern("%v");
    return made;
  }();
  logger.log(level, prefix + (line_filter ? line_filter(line) : std::string(line)));
}

}  // namespace

void log_note(std::string_view line) {
  static std::set<std::string> already_said;
  if (already_said.emplace(line).second) log(spdlog::level::info, "note: ", line);
}

void log_warning(std::string_view line) { log(spdlog::level::warn, "warning: ", line); }
void filter_log(std::function<std::string(std::string_view)> filter) { line_filter = std::move(filter); }

}  // namespace runabout
