#include "support/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>

#include "support/error.hpp"

namespace runabout {

namespace fs = std::filesystem;

Descriptor::~Descriptor() {
  if (number_ >= 0) ::close(number_);
}

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

std::string read_file(const Path& path, std::size_t limit) {
  const auto unreadable = [&] {
    return input_error("unreadable_file", "cannot read {}: {}", path.string(), std::strerror(errno));
  };
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) throw unreadable();
  const auto admit = [&](std::size_t size) {
    if (size <= limit) return size;
    throw input_error("too_large", "{} is larger than the limit of {} MiB", path.string(), limit >> 20);
  };
  struct stat status{};
  if (::fstat(file.get(), &status) < 0) throw unreadable();
  std::string contents;
  contents.reserve(admit(status.st_size));  // a pipe has no size, and a file may grow
  std::array<char, 65536> buffer;
  while (const ssize_t count = ::read(file.get(), buffer.data(), buffer.size())) {
    if (count < 0) throw unreadable();
    admit(contents.size() + count);
    contents.append(buffer.data(), static_cast<std::size_t>(count));
  }
  return contents;
}

void write_file(const Path& path, std::string_view contents) {
  std::error_code ignored;  // opening the file reports what matters
  fs::create_directories(path.parent_path(), ignored);

  // A device, pipe or link such as /dev/stdout must be written through, not replaced.
  const fs::file_status status = fs::symlink_status(path, ignored);
  const bool in_place = fs::exists(status) && !fs::is_regular_file(status);
  const Path draft = in_place ? path : Path(fmt::format("{}.{}.tmp", path.string(), ::getpid()));

  const Descriptor file(::open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  if (file && write_all(file.get(), contents) && (in_place || ::rename(draft.c_str(), path.c_str()) == 0))
    return;
  const int cause = errno;
  if (!in_place) fs::remove(draft, ignored);
  throw environment_error("unwritable_file", "cannot write {}: {}", path.string(), std::strerror(cause));
}

bool holds(const Path& folder, const Path& inner) {
  return std::ranges::mismatch(folder, inner).in1 == folder.end();
}

bool is_under_working_directory(const Path& path) {
  return holds(fs::current_path(), fs::weakly_canonical(fs::absolute(path)));
}

TemporaryFolder::TemporaryFolder() {
  std::string pattern = fs::temp_directory_path() / "runabout-XXXXXX";
  if (!::mkdtemp(pattern.data())) throw system_error("make a temporary folder");
  path_ = pattern;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace runabout
