#include "embedded/starter_cmake.hpp"
#include "embedded/starter_config.hpp"
#include "embedded/starter_ignore.hpp"
#include "embedded/starter_journeys.hpp"
#include "embedded/starter_workflow.hpp"
#include "job.hpp"
#include "sdk.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

namespace fs = std::filesystem;

/// For use inside a quoted argument.
std::string escaped_for_cmake(std::string text) {
  for (const char* special : {"\\", "\"", "$", ";"})
    text = replace_all(text, special, fmt::format("\\{}", special));
  return text;
}

std::string first_command(const Path& folder, const Path& program) {
  if (folder.empty()) return shell_quote(program.native()) + " run";
  const Path from_anywhere = program.has_parent_path() ? fs::absolute(program).lexically_normal() : program;
  return fmt::format("cd {} && {} run", shell_quote(folder.native()), shell_quote(from_anywhere.native()));
}

}  // namespace

void init(Job& job) {
  const std::vector<std::string>& operands = job.invocation().operands;
  const Path folder = operands.empty() ? "" : operands.front();
  if (fs::exists(folder) && !fs::is_directory(folder))
    throw input_error("usage", "{} is a file; name a directory, which need not exist yet", folder.string());

  const Fields files{
      {"journeys.cpp", starter_journeys},
      {"runabout.toml", starter_config},
      {"CMakeLists.txt", replace_all(starter_cmake, "@PREFIX@", escaped_for_cmake(sdk_prefix()))},
      {".github/workflows/runabout-nightly.yml", starter_workflow},
      {".gitignore", starter_ignore},
  };
  for (const auto& [name, contents] : files) {
    const Path file = folder / name;
    const bool is_taken = fs::exists(fs::symlink_status(file));
    if (!is_taken) write_file(file, contents);
    job.terminal.print(printable(is_taken ? fmt::format("kept     {} (it was there already)\n", file.string())
                                          : fmt::format("created  {}\n", file.string())));
  }
  job.terminal.print(printable(fmt::format("\nIt needs no app yet. Try it:\n  {}\n",
                                           first_command(folder, job.invocation().program))));
}

}  // namespace runabout
