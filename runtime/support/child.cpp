#include "support/child.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "support/error.hpp"
#include "support/text.hpp"
#include "support/watcher.hpp"

namespace runabout {
namespace {

/// Forks into a new process group. Gives 0 in the child, whose signals are all blocked, so that none reaches
/// a handler of the parent's.
pid_t fork_into_group() {
  std::fflush(nullptr);
  sigset_t all;
  sigset_t before;
  ::sigfillset(&all);
  ::sigprocmask(SIG_SETMASK, &all, &before);
  const pid_t child = ::fork();
  if (child != 0) ::sigprocmask(SIG_SETMASK, &before, nullptr);
  if (child < 0) throw system_error("start a process");
  ::setpgid(child, 0);  // on both sides, since either may run first
  return child;
}

void restore_signals() {
  for (const int number : {SIGINT, SIGTERM, SIGQUIT, SIGHUP}) std::signal(number, SIG_DFL);
  std::signal(SIGTTOU, SIG_IGN);  // a group of its own may still write to the terminal
  sigset_t none;
  ::sigemptyset(&none);
  ::sigprocmask(SIG_SETMASK, &none, nullptr);
}

bool is_readable(int descriptor, Duration patience) {
  const Instant deadline = now() + patience;
  pollfd wanted{descriptor, POLLIN, 0};
  do {
    const std::int64_t left = std::chrono::ceil<std::chrono::milliseconds>(deadline - now()).count();
    if (::poll(&wanted, 1, static_cast<int>(std::clamp<std::int64_t>(left, 0, INT32_MAX))) > 0) return true;
  } while (now() < deadline);
  return false;
}

/// The watcher's next report, or nothing once it has ended.
std::optional<int> read_report(const Descriptor& reports) {
  int number = 0;
  if (TEMP_FAILURE_RETRY(::read(reports.get(), &number, sizeof number)) <= 0) return std::nullopt;
  return number;
}

std::optional<ExitStatus> wait_for_command(const Descriptor& reports, Duration patience) {
  if (!is_readable(reports.get(), patience)) return std::nullopt;
  const int status = read_report(reports).value_or(W_EXITCODE(0, SIGKILL));  // all that can silence a watcher
  return WIFEXITED(status) ? ExitStatus{.code = WEXITSTATUS(status)} : ExitStatus{.signal = WTERMSIG(status)};
}

std::optional<ExitStatus> wait_for_fork(pid_t process, Duration patience) {
  for (const Instant deadline = now() + patience;;) {
    // WNOWAIT leaves it a zombie, so that its id cannot be reused before `kill`.
    siginfo_t info{};
    ::waitid(P_PID, process, &info, WEXITED | WNOHANG | WNOWAIT);
    if (info.si_pid != 0)
      return info.si_code == CLD_EXITED ? ExitStatus{.code = info.si_status}
                                        : ExitStatus{.signal = info.si_status};
    if (now() >= deadline) return std::nullopt;
    const Descriptor handle(static_cast<int>(::syscall(SYS_pidfd_open, process, 0)));
    is_readable(handle.get(), std::chrono::milliseconds(5));
  }
}

[[noreturn]] void become(const Command& command, int output, int errors) {
  restore_signals();
  std::signal(SIGPIPE, SIG_DFL);
  std::signal(SIGXFSZ, SIG_DFL);
  ::dup2(output, STDOUT_FILENO);
  ::dup2(errors, STDERR_FILENO);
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

Child Child::start(const Command& command, int output, int errors) {
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) throw system_error("start a process");
  Descriptor reading(ends[0]);
  Descriptor writing(ends[1]);
  const pid_t parent = ::getpid();
  const pid_t watcher = fork_into_group();
  if (watcher == 0) become_watcher(parent, writing.get(), [&] { become(command, output, errors); });
  writing = Descriptor();

  Child child(watcher, std::move(reading));
  child.process_ = read_report(child.reports_).value_or(watcher);
  if (child.process_ < 0) {
    errno = -child.process_;
    throw system_error("start a process");
  }
  return child;
}

Child Child::fork(const std::function<void()>& body, int kept) {
  const pid_t parent = ::getpid();
  if (const pid_t child = fork_into_group()) return {child, Descriptor()};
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
    : process_(other.process_),
      group_(std::exchange(other.group_, 0)),
      reports_(std::move(other.reports_)),
      status_(other.status_) {}

Child::~Child() { kill(); }

std::optional<ExitStatus> Child::wait(Duration patience) {
  if (!status_) status_ = reports_ ? wait_for_command(reports_, patience) : wait_for_fork(process_, patience);
  return status_;
}

void Child::signal(int number) const {
  // A command that has ended is reaped at once, and its id may be another's by now.
  if (group_ != 0 && !status_ && !is_readable(reports_.get(), {})) ::kill(process_, number);
}

void Child::stop(Duration patience) {
  if (group_ == 0) return;
  const Instant deadline = now() + patience;
  signal_descendants(group_, SIGTERM);
  // After the command's status, all that can come from its watcher is the end of the pipe.
  if (wait(patience) && reports_) is_readable(reports_.get(), deadline - now());
  kill();
}

void Child::kill() {
  if (group_ == 0) return;
  ::kill(group_, reports_ ? kill_request : SIGKILL);
  ::kill(group_, SIGCONT);
  siginfo_t info{};
  TEMP_FAILURE_RETRY(::waitid(P_PID, group_, &info, WEXITED | WNOWAIT));
  ::kill(-group_, SIGKILL);  // what a fork leaves, or a watcher that was killed
  ::waitpid(group_, nullptr, 0);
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

std::size_t OutputLog::size() const { return std::max<off_t>(0, ::lseek(file_.get(), 0, SEEK_END)); }

std::string OutputLog::contents(std::size_t start) const {
  std::string text(std::max(size(), start) - start, '\0');
  text.resize(
      std::max<ssize_t>(0, ::pread(file_.get(), text.data(), text.size(), static_cast<off_t>(start))));
  return text;
}

std::string OutputLog::tail(std::size_t lines) const {
  constexpr std::size_t longest = 8192;
  const std::size_t start = std::max(size(), longest) - longest;
  const std::string text = contents(start);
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
