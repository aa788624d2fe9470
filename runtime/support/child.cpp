#include "support/child.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "support/error.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

/// Forks into the process group `group`, or a new one if that is 0. Gives 0 in the child, whose signals are
/// all blocked, so that none reaches a handler of the parent's.
pid_t fork_into(pid_t group) {
  std::fflush(nullptr);
  sigset_t all;
  sigset_t before;
  ::sigfillset(&all);
  ::sigprocmask(SIG_SETMASK, &all, &before);
  const pid_t child = ::fork();
  if (child != 0) ::sigprocmask(SIG_SETMASK, &before, nullptr);
  if (child < 0) throw system_error("start a process");
  ::setpgid(child, group);  // on both sides, since either may run first
  return child;
}

void restore_signals() {
  for (const int number : {SIGINT, SIGTERM, SIGQUIT, SIGHUP}) std::signal(number, SIG_DFL);
  std::signal(SIGTTOU, SIG_IGN);  // a group of its own may still write to the terminal
  sigset_t none;
  ::sigemptyset(&none);
  ::sigprocmask(SIG_SETMASK, &none, nullptr);
}

/// PR_SET_PDEATHSIG does not reach grandchildren, so a watcher leads the group and takes it all down.
pid_t start_watcher() {
  const pid_t parent = ::getpid();
  if (const pid_t watcher = fork_into(0)) return watcher;
  ::close_range(0, ~0U, 0);
  ::prctl(PR_SET_NAME, "runabout-watch");
  ::prctl(PR_SET_PDEATHSIG, SIGUSR1);
  sigset_t wake;
  ::sigemptyset(&wake);
  ::sigaddset(&wake, SIGUSR1);
  while (::getppid() == parent) ::sigwaitinfo(&wake, nullptr);
  ::kill(0, SIGKILL);
  ::_exit(0);
}

[[noreturn]] void become(const Command& command, int output) {
  restore_signals();
  std::signal(SIGPIPE, SIG_DFL);
  std::signal(SIGXFSZ, SIG_DFL);
  ::dup2(output, STDOUT_FILENO);
  ::dup2(output, STDERR_FILENO);
  ::dup2(::open("/dev/null", O_RDONLY), STDIN_FILENO);
  ::close_range(3, ~0U, 0);
  for (const Field& variable : command.environment)
    ::setenv(variable.name.c_str(), variable.value.c_str(), 1);
  if (command.folder.empty() || ::chdir(command.folder.c_str()) == 0) {
    ::execl("/bin/sh", "sh", "-c", command.line.c_str(), nullptr);
  }
  std::perror("cannot start the command");
  ::_exit(127);
}

}  // namespace

std::string ExitStatus::describe() const {
  if (signal == 0) return fmt::format("exited with status {}", code);
  const char* name = ::sigabbrev_np(signal);
  return name ? fmt::format("was killed by SIG{}", name) : fmt::format("was killed by signal {}", signal);
}

Child Child::start(const Command& command, int output) {
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  const pid_t watcher = start_watcher();
  Child child(watcher, watcher);  // so that the watcher ends if the next fork fails
  child.process_ = fork_into(watcher);
  if (child.process_ == 0) become(command, output);
  return child;
}

Child Child::fork(const std::function<void()>& body, int kept) {
  const pid_t parent = ::getpid();
  if (const pid_t child = fork_into(0)) return {child, child};
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (::getppid() != parent) ::_exit(1);
  restore_signals();
  ::close_range(3, kept - 1, 0);
  ::close_range(kept + 1, ~0U, 0);
  try {
    body();
  } catch (...) {
    ::_exit(1);
  }
  std::exit(0);
}

Child::Child(Child&& other) noexcept
    : process_(other.process_), group_(std::exchange(other.group_, 0)), status_(other.status_) {}

Child::~Child() { kill(); }

std::optional<ExitStatus> Child::wait(Duration patience) {
  const Instant deadline = now() + patience;
  while (!status_) {
    // WNOWAIT leaves it a zombie, so that its id cannot be reused before `kill`.
    siginfo_t info{};
    ::waitid(P_PID, process_, &info, WEXITED | WNOHANG | WNOWAIT);
    if (info.si_pid != 0) {
      status_ = info.si_code == CLD_EXITED ? ExitStatus{.code = info.si_status}
                                           : ExitStatus{.signal = info.si_status};
    } else if (now() >= deadline) {
      break;
    } else {
      const Descriptor handle(static_cast<int>(::syscall(SYS_pidfd_open, process_, 0)));
      pollfd ended{handle.get(), POLLIN, 0};
      ::poll(&ended, 1, 5);
    }
  }
  return status_;
}

void Child::signal(int number) const {
  if (group_ != 0) ::kill(process_, number);
}

void Child::stop(Duration patience) {
  if (group_ == 0) return;
  ::kill(-group_, SIGTERM);
  wait(patience);
  kill();
}

void Child::kill() {
  if (group_ == 0) return;
  ::kill(-group_, SIGKILL);
  ::kill(process_, SIGKILL);  // in case it left the group
  ::waitpid(process_, nullptr, 0);
  // As their subreaper we inherit the orphans, so this waits until the whole group has let go of its locks.
  while (::waitpid(-group_, nullptr, 0) > 0) continue;
  group_ = 0;
}

OutputLog::OutputLog() {
  std::string name = std::filesystem::temp_directory_path() / "runabout-log-XXXXXX";
  file_ = Descriptor(::mkostemp(name.data(), O_APPEND | O_CLOEXEC));
  if (!file_) throw system_error("make a temporary file");
  ::unlink(name.c_str());
}

std::string OutputLog::tail(std::size_t lines) const {
  const off_t size = ::lseek(file_.get(), 0, SEEK_END);
  const off_t start = std::max<off_t>(0, size - 8192);
  std::string text(size - start, '\0');
  text.resize(std::max<ssize_t>(0, ::pread(file_.get(), text.data(), text.size(), start)));
  const std::vector<std::string_view> all = split(trim(text), '\n');
  const std::size_t whole = all.size() - (start > 0 && all.size() > 1 ? 1 : 0);
  return join({all.end() - static_cast<std::ptrdiff_t>(std::min(lines, whole)), all.end()}, "\n");
}

void run_command(const Command& command, Duration limit) {
  const OutputLog log;
  const std::optional<ExitStatus> status = Child::start(command, log.descriptor()).wait(limit);
  if (status && status->ok()) return;
  const std::string output = log.tail(15);
  throw environment_error("command_failed", "the command `{}` {}{}{}",
                          command.written.empty() ? command.line : command.written,
                          status ? status->describe() : "did not end within " + display(limit),
                          output.empty() ? "" : ":\n", output);
}

}  // namespace runabout
