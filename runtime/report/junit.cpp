// JUnit XML: a suite for each run, and in it a case for each failure, or one for the run. It keeps to
// junit-10.xsd, which Jenkins' xUnit plugin enforces, and which gives a case no file, line or assertions.
#include <fmt/core.h>

#include <algorithm>
#include <pugixml.hpp>
#include <sstream>

#include "report/console.hpp"
#include "report/formats.hpp"
#include "report/wording.hpp"
#include "run/verdict.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

// pugixml passes on characters that XML forbids, so all text goes through `printable`.

void set(pugi::xml_node node, const char* attribute, std::string_view text) {
  node.append_attribute(attribute) = printable_line(text).c_str();
}

void set(pugi::xml_node node, const char* attribute, std::uint64_t number) {
  set(node, attribute, std::to_string(number));
}

void set_time(pugi::xml_node node, Duration took) {
  set(node, "time", fmt::format("{:.3f}", in_seconds(took)));
}

void set_counts(pugi::xml_node node) {
  set(node, "tests", node.select_nodes(".//testcase").size());
  set(node, "failures", node.select_nodes(".//failure").size());
  set(node, "errors", node.select_nodes(".//error").size());
}

/// CI systems know a case by its name, and show only one of those that share it.
std::string unused_name(pugi::xml_node parent, const char* element, std::string_view wanted) {
  std::string name = printable_line(wanted);
  for (int number = 2; parent.find_child_by_attribute(element, "name", name.c_str()); ++number)
    name = fmt::format("{} ({})", printable_line(wanted), number);
  return name;
}

pugi::xml_node add_named(pugi::xml_node parent, const char* element, std::string_view wanted) {
  const std::string name = unused_name(parent, element, wanted);
  pugi::xml_node child = parent.append_child(element);
  set(child, "name", name);
  return child;
}

pugi::xml_node add_case(pugi::xml_node suite, std::string_view name) {
  pugi::xml_node test = add_named(suite, "testcase", name);
  set(test, "classname", suite.attribute("name").value());
  return test;
}

/// Failures with one headline go by their checks, which stay the same from run to run as their order does
/// not.
std::string case_name(const RunResult& run, const Failure& failure) {
  const std::string name = headline(failure);
  const auto alike = std::ranges::count_if(
      run.failures, [&](const ReportedFailure& other) { return headline(other.failure) == name; });
  return alike == 1 || failure.check.empty() ? name : fmt::format("{}: {}", name, failure.check);
}

void add_outcome(pugi::xml_node test, const char* element, std::string_view type, std::string_view message,
                 std::string_view text) {
  pugi::xml_node outcome = test.append_child(element);
  set(outcome, "type", type);
  set(outcome, "message", message.substr(0, message.find('\n')));
  outcome.text() = printable(text).c_str();
}

void add_error(pugi::xml_node test, const ReportedError& error) {
  add_outcome(test, "error", error.problem.code, error.problem.message, console_error(error, {}));
}

void add_suite(pugi::xml_node suites, const RunResult& run) {
  pugi::xml_node suite = add_named(suites, "testsuite", title(run));
  if (!run.place.file.empty()) set(suite, "file", run.place.file);
  const pugi::xml_node checks = add_named(suite.append_child("properties"), "property", "assertions");
  set(checks, "value", run.checks);
  for (const ReportedFailure& reported : run.failures) {
    const Failure& failure = reported.failure;
    add_outcome(add_case(suite, case_name(run, failure)), "failure", kind_name(failure.kind),
                failure.message.empty() ? headline(failure) : failure.message, console_failure(reported, {}));
  }
  if (!run.unmet_effects.empty()) {
    add_outcome(add_case(suite, "required effects"), "failure", "effect", run.unmet_effects.front(),
                join(run.unmet_effects, "\n"));
  }
  if (status_of(run) != Status::failed) {
    const pugi::xml_node test = add_case(suite, title(run));
    if (run.error) {
      add_error(test, *run.error);
    } else if (run.interrupted) {
      add_outcome(test, "error", verdict(run), "interrupted before it finished", totals(run));
    }
  }
  set_time(suite, run.took);
  set_time(suite.child("testcase"), run.took);  // most CI systems add up the cases
  set_counts(suite);
  suite.append_child("system-out").text() = printable(totals(run) + '\n' + join(remarks(run), "\n")).c_str();
}

}  // namespace

std::string junit_report(const Result& result) {
  pugi::xml_document document;
  pugi::xml_node suites = document.append_child("testsuites");
  set(suites, "name", "runabout");
  Duration took{};
  for (const RunResult& run : result.runs) {
    add_suite(suites, run);
    took += run.took;
  }
  if (const auto error = overall_error(result)) {
    const pugi::xml_node suite = add_named(suites, "testsuite", "runabout");
    add_error(add_case(suite, "runabout"), *error);
    set_counts(suite);
  }
  set_counts(suites);
  set_time(suites, took);

  std::ostringstream out;
  out << R"(<?xml version="1.0" encoding="UTF-8"?>)" << '\n';
  document.save(out, "  ", pugi::format_indent | pugi::format_no_declaration);
  return std::move(out).str();
}

}  // namespace runabout
