#include <fcntl.h>
#include <unistd.h>

#include "arguments.hpp"
#include "job.hpp"
#include "support/interrupt.hpp"

namespace {

/// Otherwise a database or a socket could be given one of their numbers, and have results printed into it.
void fill_closed_standard_descriptors() {
  for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; ++descriptor) {
    if (::fcntl(descriptor, F_GETFD) < 0) ::open("/dev/null", O_RDWR);
  }
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): these two report their own errors
int main(int argc, char** argv) {
  fill_closed_standard_descriptors();
  runabout::catch_interrupts();
  std::optional<runabout::Invocation> invocation = runabout::read_arguments(argc, argv);
  return invocation ? runabout::Job(std::move(*invocation)).perform() : 0;
}
