#include "app/directory.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>
#include <optional>
#include <set>

#include "support/error.hpp"

namespace runabout {
namespace {

namespace fs = std::filesystem;

constexpr mode_t permission_bits = 07777;

std::optional<struct stat> status_of(const Path& path) {
  struct stat status{};
  if (::lstat(path.c_str(), &status) == 0) return status;
  if (errno == ENOENT) return std::nullopt;
  throw system_error("read " + path.string());
}

std::int64_t nanoseconds(const timespec& time) { return (time.tv_sec * 1'000'000'000) + time.tv_nsec; }

bool is_special(const struct stat& status) {
  return !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode) && !S_ISLNK(status.st_mode);
}

bool same_bytes(const Path& a, const Path& b) {
  std::ifstream first(a, std::ios::binary);
  std::ifstream second(b, std::ios::binary);
  std::array<char, 16384> ours;
  std::array<char, 16384> theirs;
  while (first && second) {
    const std::streamsize count = first.read(ours.data(), ours.size()).gcount();
    if (second.read(theirs.data(), theirs.size()).gcount() != count) return false;
    if (!std::equal(ours.begin(), ours.begin() + count, theirs.begin())) return false;
  }
  return first.eof() && second.eof();
}

void copy_attributes(const struct stat& source, const Path& to) {
  // Only root may give a file away; anyone else's copy stays their own.
  [[maybe_unused]] const int given = ::lchown(to.c_str(), source.st_uid, source.st_gid);
  if (!S_ISLNK(source.st_mode)) fs::permissions(to, fs::perms(source.st_mode & permission_bits));
  const std::array times{source.st_atim, source.st_mtim};
  ::utimensat(AT_FDCWD, to.c_str(), times.data(), AT_SYMLINK_NOFOLLOW);
}

bool same_attributes(const struct stat& a, const struct stat& b) {
  return a.st_mode == b.st_mode && (::geteuid() != 0 || (a.st_uid == b.st_uid && a.st_gid == b.st_gid));
}

void open_up(const Path& folder, const struct stat& status) {
  if ((status.st_mode & S_IRWXU) != S_IRWXU)
    fs::permissions(folder, fs::perms::owner_all, fs::perm_options::add);
}

std::set<Path> names_in(const Path& folder) {
  std::set<Path> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder))
    names.insert(entry.path().filename());
  return names;
}

}  // namespace

Directory Directory::parse(std::string_view text, const Path& relative_to) {
  const auto equals = text.find('=');
  const bool is_named = equals < text.find('/');
  Directory directory{
      std::string(is_named ? text.substr(0, equals) : ""),
      fs::weakly_canonical(fs::absolute(relative_to / (is_named ? text.substr(equals + 1) : text)))};
  if (!directory.path.has_filename()) directory.path = directory.path.parent_path();

  const char* home = std::getenv("HOME");
  for (const auto& [role, precious] :
       {std::pair{"root", Path("/")}, {"home", home ? home : "/"}, {"working", fs::current_path()}}) {
    if (!holds(directory.path, fs::weakly_canonical(precious / ".").lexically_normal())) continue;
    throw input_error(
        "unsafe_directory",
        "refusing to reset {}, which is or holds the {} directory; name the folder that the app writes to",
        directory.path.string(), role);
  }
  if (fs::exists(directory.path) && !fs::is_directory(directory.path)) {
    throw input_error("usage", "--dir {} is not a directory; name the folder that holds it",
                      directory.path.string());
  }
  return directory;
}

Mirror::Mirror(Path from, Path to, std::vector<Path> spared)
    : from_(std::move(from)), to_(std::move(to)), spared_(std::move(spared)) {}

void Mirror::apply() {
  try {
    mirror(from_, to_);
  } catch (const fs::filesystem_error& error) {
    throw environment_error("reset_failed", "cannot copy {} to {}: {}: {}", from_.string(), to_.string(),
                            error.path1().string(), error.code().message());
  }
}

void Mirror::mirror(const Path& from, const Path& to) {
  if (is_spared(from) || is_spared(to)) return;
  const std::optional<struct stat> source = status_of(from);
  if (!source) {
    remove(to);
  } else if (S_ISDIR(source->st_mode)) {
    mirror_folder(from, to, *source);
  } else if (!is_special(*source)) {
    mirror_file(from, to, *source);
  }
}

void Mirror::mirror_file(const Path& from, const Path& to, const struct stat& source) {
  const std::optional<struct stat> target = status_of(to);
  if (target && same_file(from, to, source, *target)) return;
  remove(to);  // rather than write through it, since it may be a hard link to a file outside
  fs::copy(from, to, fs::copy_options::copy_symlinks);
  copy_attributes(source, to);
}

void Mirror::mirror_folder(const Path& from, const Path& to, const struct stat& source) {
  const std::optional<struct stat> target = status_of(to);
  if (target && S_ISDIR(target->st_mode)) {
    open_up(to, *target);
  } else {
    remove(to);
    fs::create_directory(to);
  }
  std::set<Path> names = names_in(from);
  names.merge(names_in(to));
  for (const Path& name : names) mirror(from / name, to / name);
  if (!same_attributes(source, status_of(to).value())) copy_attributes(source, to);
}

bool Mirror::same_file(const Path& from, const Path& to, const struct stat& source,
                       const struct stat& target) {
  if (!same_attributes(source, target) || source.st_size != target.st_size) return false;
  if (S_ISLNK(source.st_mode)) return fs::read_symlink(from) == fs::read_symlink(to);
  if (nanoseconds(source.st_mtim) != nanoseconds(target.st_mtim)) return false;

  // A program can set a file's mtime, but not its ctime. That only moves in ticks, though, so a file that
  // changed within the last moment could change again unseen.
  const Identity identity{target.st_ino, nanoseconds(target.st_ctim)};
  if (const auto known = verified_.find(to); known != verified_.end() && known->second == identity)
    return true;
  timespec time{};
  ::clock_gettime(CLOCK_REALTIME_COARSE, &time);
  if (!same_bytes(from, to)) return false;
  const std::int64_t tick = target.st_ctim.tv_nsec == 0 ? 2'000'000'000 : 10'000'000;
  if (identity.changed + tick < nanoseconds(time)) verified_[to] = identity;
  return true;
}

bool Mirror::is_spared(const Path& path) const {
  return std::ranges::any_of(spared_, [&](const Path& database) {
    if (!path.native().starts_with(database.native())) return false;
    const std::string_view suffix = std::string_view(path.native()).substr(database.native().size());
    return suffix.empty() || suffix == "-wal" || suffix == "-shm" || suffix == "-journal" ||
           suffix == ".runabout";
  });
}

void Mirror::remove(const Path& path) {
  const std::optional<struct stat> status = status_of(path);
  if (!status || is_special(*status) || is_spared(path)) return;
  if (S_ISDIR(status->st_mode)) {
    open_up(path, *status);
    for (const Path& name : names_in(path)) remove(path / name);
    if (!fs::is_empty(path)) return;
  }
  fs::remove(path);
}

void remove_tree(const Path& path) {
  const std::optional<struct stat> status = status_of(path);
  if (status && S_ISDIR(status->st_mode)) {
    open_up(path, *status);
    for (const Path& name : names_in(path)) remove_tree(path / name);
  }
  fs::remove(path);
}

DirectorySnapshot::DirectorySnapshot(const Directory& directory, std::string_view kind,
                                     std::vector<Path> spared)
    : directory_(directory.path),
      folder_(directory.sidecar() / kind),
      spared_(std::move(spared)),
      restorer_(folder_ / "files", directory_, spared_) {}

bool DirectorySnapshot::exists() const { return fs::exists(folder_); }

void DirectorySnapshot::take() {
  discard();
  const Path draft = Path(folder_) += ".draft";
  fs::create_directory(draft);
  Mirror(directory_, draft / "files", spared_).apply();
  fs::rename(draft, folder_);
}

void DirectorySnapshot::restore() {
  // Or it would pass for the snapshot of a directory that did not exist, and all files would be deleted.
  if (!exists()) {
    throw environment_error("reset_failed",
                            "the snapshot {} has disappeared; nothing may delete it during a run",
                            folder_.string());
  }
  restorer_.apply();
}

void DirectorySnapshot::discard() {
  // Renamed first, so that half a snapshot is never taken for a whole one.
  const Path draft = Path(folder_) += ".draft";
  remove_tree(draft);
  if (exists()) fs::rename(folder_, draft);
  remove_tree(draft);
}

}  // namespace runabout
