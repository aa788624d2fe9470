// Child processes that never outlive this one.
#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>

#include "support/exchange.hpp"
#include "support/files.hpp"
#include "support/time.hpp"

namespace runabout {

struct ExitStatus {
  int code = 0;
  int signal = 0;

  bool ok() const { return code == 0 && signal == 0; }
  /// "exited with status 1", "was killed by SIGSEGV".
  std::string describe() const;
};

struct Command {
  std::string line;  ///< For `sh -c`.
  Path folder;       ///< Where it runs; here if empty.
  Fields environment = {};
  std::string written = {};  ///< If `line` was filled in and so may hold a password, what messages show.
};

/// A process with all that it starts: for a command, even what leaves its group or session. Destroying it
/// kills them, and so does the death of this process. The process that makes one must have no other threads.
class Child {
 public:
  /// Its stdout and stderr go to those descriptors.
  static Child start(const Command& command, int output, int errors);
  static Child start(const Command& command, int output) { return start(command, output, output); }

  /// Runs `body` in a copy of this process that keeps only the standard descriptors and `kept`. The copy must
  /// never return or unwind into its parent's code, so it exits when `body` ends.
  static Child fork(const std::function<void()>& body, int kept);

  Child(Child&& other) noexcept;
  Child& operator=(Child&&) = delete;
  ~Child();

  pid_t id() const { return process_; }

  /// How it ended, if it has within `patience`.
  std::optional<ExitStatus> wait(Duration patience = {});

  /// To the process alone.
  void signal(int number) const;

  /// Sends SIGTERM to all, and SIGKILL to whatever is left after `patience`.
  void stop(Duration patience);

  /// Returns once all have gone.
  void kill();

 private:
  Child(pid_t leader, Descriptor reports) : process_(leader), group_(leader), reports_(std::move(reports)) {}

  pid_t process_;
  pid_t group_;         // led by the process itself, or by a watcher
  Descriptor reports_;  // from the watcher, if there is one
  std::optional<ExitStatus> status_;
};

/// Collects what children print, in a file that has no name and so needs no cleaning up.
class OutputLog {
 public:
  OutputLog();

  int descriptor() const { return file_.get(); }
  std::size_t size() const;
  std::string contents(std::size_t start = 0) const;
  std::string tail(std::size_t lines) const;

 private:
  Descriptor file_;
};

/// Throws an environment error with the end of its output if it fails or takes longer than `limit`.
void run_command(const Command& command, Duration limit);

}  // namespace runabout
