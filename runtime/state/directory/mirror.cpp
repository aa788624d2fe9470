#include "state/directory/mirror.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "state/sqlite/files.hpp"
#include "support/hash.hpp"

namespace runabout {
namespace {

namespace fs = std::filesystem;

using Status = std::optional<struct stat>;

std::int64_t nanoseconds(const timespec& time) { return (time.tv_sec * 1'000'000'000) + time.tv_nsec; }

bool is_folder(const Status& status) { return status && S_ISDIR(status->st_mode); }

/// Sockets, pipes and devices count as absent.
Status ordinary_status(const Path& path) {
  const Status status = status_of(path);
  return status && (S_ISREG(status->st_mode) || S_ISLNK(status->st_mode) || is_folder(status)) ? status
                                                                                               : Status();
}

/// The app can lock us out of a folder, until a reset opens it up.
bool can_enter(const Path& path, const Status& status) {
  return is_folder(status) &&
         ((status->st_mode & S_IRWXU) == S_IRWXU || ::access(path.c_str(), R_OK | X_OK) == 0);
}

/// A program can set a file's mtime, but not its ctime. A folder's moves with its entries, so it is left out.
std::uint64_t stamp_of(const Status& status) {
  if (!status) return 0;
  if (is_folder(status)) return mix(mix(status->st_mode, status->st_uid), status->st_gid);
  return mix(mix(status->st_ino, status->st_size), nanoseconds(status->st_ctim));
}

/// A ctime only moves in ticks, so a file that changed within the last one could change again unseen.
bool has_settled(const struct stat& status) {
  timespec time{};
  ::clock_gettime(CLOCK_REALTIME_COARSE, &time);
  const std::int64_t tick = status.st_ctim.tv_nsec == 0 ? 2'000'000'000 : 10'000'000;
  return nanoseconds(status.st_ctim) + tick < nanoseconds(time);
}

bool same_bytes(const Path& a, const Path& b, bool are_databases) {
  std::ifstream first(a, std::ios::binary);
  std::ifstream second(b, std::ios::binary);
  std::array<char, 16384> ours;
  std::array<char, 16384> theirs;
  while (first && second) {
    const std::streamsize count = first.read(ours.data(), ours.size()).gcount();
    if (second.read(theirs.data(), theirs.size()).gcount() != count) return false;
    if (std::exchange(are_databases, false)) {
      blank_counters(ours);
      blank_counters(theirs);
    }
    if (!std::equal(ours.begin(), ours.begin() + count, theirs.begin())) return false;
  }
  return first.eof() && second.eof();
}

bool same_attributes(const struct stat& a, const struct stat& b) {
  return a.st_mode == b.st_mode && ((a.st_uid == b.st_uid && a.st_gid == b.st_gid) || ::geteuid() != 0);
}

bool same_time(const struct stat& a, const struct stat& b) {
  return nanoseconds(a.st_mtim) == nanoseconds(b.st_mtim);
}

void copy_attributes(const struct stat& source, const Path& to) {
  copy_owner_and_mode(source, to);
  const std::array times{source.st_atim, source.st_mtim};
  ::utimensat(AT_FDCWD, to.c_str(), times.data(), AT_SYMLINK_NOFOLLOW);
}

}  // namespace

Mirror::Mirror(Path from, Path to, std::set<Path> spared, Duration lock_timeout)
    : from_(std::move(from)), to_(std::move(to)), spared_(std::move(spared)), lock_timeout_(lock_timeout) {}

Mirror::Entry Mirror::root() const { return {{}, from_, to_, ordinary_status(from_), ordinary_status(to_)}; }

Mirror::Entry Mirror::child(const Entry& parent, const Path& name) const {
  Entry entry{parent.path / name, parent.from / name, parent.to / name};
  if (spared_.contains(entry.path) || is_companion(parent, name)) return entry;
  if (is_folder(parent.source)) entry.source = ordinary_status(entry.from);
  if (can_enter(parent.to, parent.target)) entry.target = ordinary_status(entry.to);
  return entry;
}

std::vector<Mirror::Entry> Mirror::children(const Entry& parent) const {
  std::set<Path> names;
  if (is_folder(parent.source)) names = names_in(parent.from);
  if (can_enter(parent.to, parent.target)) names.merge(names_in(parent.to));
  std::vector<Entry> entries;
  entries.reserve(names.size());
  for (const Path& name : names) entries.push_back(child(parent, name));
  return entries;
}

bool Mirror::is_companion(const Entry& parent, const Path& name) const {
  const std::optional<Path> database = database_of(name);
  if (!database) return false;
  const Entry entry = child(parent, *database);
  return is_database(entry.from, entry.source) || is_database(entry.to, entry.target);
}

Differences Mirror::compare(const Path& path, bool deep) {
  Entry entry = root();
  for (const Path& name : path) entry = child(entry, name);
  Differences differences;
  compare(entry, deep, differences);
  return differences;
}

void Mirror::compare(const Entry& entry, bool deep, Differences& differences) {
  if (differs(entry)) {
    Difference& difference = differences[entry.path];
    difference.stamp = stamp_of(entry.target);
    difference.has_other_names = entry.target && S_ISREG(entry.target->st_mode) && entry.target->st_nlink > 1;
    if (is_database(entry.to, entry.target) && has_pages_elsewhere(entry.to))
      difference.stamp = mix(difference.stamp, stamp_of(status_of(Path(entry.to) += "-wal")));
  }
  if (!deep) return;
  for (const Entry& each : children(entry)) compare(each, true, differences);
}

bool Mirror::differs(const Entry& entry) {
  if (!entry.source || !entry.target) return entry.source || entry.target;
  if (!same_attributes(*entry.source, *entry.target)) return true;
  if (is_folder(entry.source)) return false;
  if (std::error_code gone; S_ISLNK(entry.source->st_mode))
    return fs::read_symlink(entry.from) != fs::read_symlink(entry.to, gone);
  // A database's time moves with a mere checkpoint.
  if (is_database(entry.from, entry.source)) return !same_contents(entry, true);
  return !same_time(*entry.source, *entry.target) || !same_contents(entry, false);
}

bool Mirror::same_contents(const Entry& entry, bool are_databases) {
  if (entry.source->st_size != entry.target->st_size) return false;
  if (are_databases && (has_pages_elsewhere(entry.from) || has_pages_elsewhere(entry.to))) return false;
  const std::uint64_t stamp = stamp_of(entry.target);
  if (const auto known = verified_.find(entry.path); known != verified_.end() && known->second == stamp)
    return true;
  const bool can_remember = has_settled(*entry.target);
  if (!same_bytes(entry.from, entry.to, are_databases)) return false;
  if (can_remember) verified_[entry.path] = stamp;
  return true;
}

Undone Mirror::apply() {
  return undoing([&] { mirror(root()); });
}

Undone Mirror::apply(const Differences& differences) {
  return undoing([&] {
    for (const auto& [path, difference] : differences)
      mirror_along(root(), std::vector(path.begin(), path.end()));
  });
}

Undone Mirror::undoing(const std::function<void()>& work) {
  try {
    work();
  } catch (const fs::filesystem_error& error) {
    throw environment_error("reset_failed", "cannot copy {} to {}: {}: {}", from_.string(), to_.string(),
                            error.path1().string(), error.code().message());
  }
  return std::exchange(undone_, Undone::contents);
}

/// Goes down by `names` for as long as both trees have folders, so it never passes through a link.
void Mirror::mirror_along(const Entry& entry, std::span<const Path> names) {
  if (!is_folder(entry.source) || !can_enter(entry.to, entry.target)) return mirror(entry);
  mirror_folder(entry, [&](const Entry& folder) {
    if (!names.empty()) mirror_along(child(folder, names.front()), names.subspan(1));
  });
}

void Mirror::mirror(const Entry& entry) {
  if (!entry.source) return remove(entry);
  if (!is_folder(entry.source)) return mirror_file(entry);
  mirror_folder(entry, [&](const Entry& folder) {
    for (const Entry& each : children(folder)) mirror(each);
  });
}

void Mirror::mirror_folder(Entry entry, const std::function<void(const Entry&)>& fill) {
  if (is_folder(entry.target)) {
    open_up(entry.to, *entry.target);
  } else {
    remove(entry);
    fs::remove(entry.to);  // a socket or pipe in its place
    fs::create_directory(entry.to);
  }
  entry.target = status_of(entry.to);
  fill(entry);
  if (!same_attributes(*entry.source, entry.target.value())) copy_attributes(*entry.source, entry.to);
}

void Mirror::mirror_file(const Entry& entry) {
  const bool wants_database = is_database(entry.from, entry.source);
  // Nothing is written through a hard link, whose other name may lie outside.
  if (wants_database && is_database(entry.to, entry.target) && entry.target->st_nlink == 1) {
    const bool is_intact = same_contents(entry, true);
    if (is_intact && !differs(entry) && same_time(*entry.source, *entry.target)) return;
    copy_owner_and_mode(*entry.source, entry.to);  // it may have been made read-only
    if (!is_intact) restore_database(entry.from, entry.to, lock_timeout_);
  } else {
    if (!differs(entry)) return;
    remove(entry);
    fs::remove(entry.to);  // a socket or pipe in its place
    if (wants_database) {
      remove_companions(entry.to);
      copy_database(entry.from, entry.to, lock_timeout_);
    } else {
      fs::copy(entry.from, entry.to, fs::copy_options::copy_symlinks);
    }
  }
  copy_attributes(*entry.source, entry.to);
}

void Mirror::remove(const Entry& entry) {
  if (!entry.target) return;
  if (is_folder(entry.target)) {
    open_up(entry.to, *entry.target);
    for (const Entry& each : children({entry.path, entry.from, entry.to, {}, entry.target})) remove(each);
    if (!names_in(entry.to).empty()) return;  // which also allows for the app having removed it
  } else if (is_database(entry.to, entry.target)) {
    remove_companions(entry.to);
    undone_ = Undone::structure;
  }
  fs::remove(entry.to);
}

}  // namespace runabout
