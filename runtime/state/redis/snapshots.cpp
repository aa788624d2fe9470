// A file is the line "runabout-redis FORMAT TIME COUNT" and then, for each key, the line "KEY_SIZE DUMP_SIZE
// EXPIRY" followed by those bytes.
#include "state/redis/snapshots.hpp"

#include <fcntl.h>
#include <pwd.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <fstream>

#include "state/snapshot_errors.hpp"
#include "support/host.hpp"
#include "support/percent.hpp"
#include "support/text.hpp"
#include "support/tree.hpp"

namespace runabout {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view signature = "runabout-redis";
constexpr int file_format = 1;

Path state_home() {
  if (const char* state = std::getenv("XDG_STATE_HOME"); state && *state == '/') return state;
  if (const char* home = std::getenv("HOME"); home && *home) return Path(home) / ".local/state";
  if (const passwd* user = ::getpwuid(::geteuid())) return Path(user->pw_dir) / ".local/state";
  throw environment_error("system", "there is no home directory for Redis snapshots; set XDG_STATE_HOME");
}

Path folder_for(const RedisDatabase& database) {
  const std::string& host = database.address.host;
  return state_home() / "runabout" /
         fmt::format("redis-{}-{}-{}", is_this_machine(host) ? "localhost" : percent_encode(lower_case(host)),
                     database.port, database.number);
}

DamagedSnapshot damaged(const Path& file) { return DamagedSnapshot(file.string()); }

/// Leaves the stream after the format's number.
std::ifstream open_checked(const Path& file) {
  std::ifstream stream(file, std::ios::binary);
  if (!stream && errno != ENOENT) throw system_error("read " + file.string());
  if (!stream) throw snapshot_gone(file.native());
  std::string word;
  int format = 0;
  if (!(stream >> word >> format) || word != signature) throw damaged(file);
  check_snapshot_format(file.native(), format, file_format);
  return stream;
}

}  // namespace

RedisSnapshots::RedisSnapshots(const RedisDatabase& database) : folder_(folder_for(database)) {}

void RedisSnapshots::save(std::string_view name, const RedisSnapshot& snapshot) const {
  std::string bytes =
      fmt::format("{} {} {} {}\n", signature, file_format, snapshot.time, snapshot.keys.size());
  for (const auto& [key, state] : snapshot.keys)
    bytes += fmt::format("{} {} {}\n{}{}", key.size(), state.dump.size(), state.expiry, key, state.dump);

  // Another run that ends just now may remove the parent again.
  while (::mkdir(folder_.c_str(), 0700) != 0 && errno == ENOENT)
    fs::create_directories(folder_.parent_path());
  const Path draft = folder_ / "draft";
  const Descriptor file(::open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
  if (!file || !write_all(file.get(), bytes) || ::rename(draft.c_str(), (folder_ / name).c_str()) != 0)
    throw system_error(fmt::format("save a snapshot in {}, which XDG_STATE_HOME can move", folder_.string()));
}

bool RedisSnapshots::has(std::string_view name) const { return fs::exists(folder_ / name); }

std::optional<SavedState> RedisSnapshots::find(std::string_view name) const {
  if (!has(name)) return std::nullopt;
  open_checked(folder_ / name);
  return SavedState{std::chrono::file_clock::to_sys(fs::last_write_time(folder_ / name))};
}

RedisSnapshot RedisSnapshots::load(std::string_view name) const {
  const Path file = folder_ / name;
  std::ifstream stream = open_checked(file);
  const std::size_t file_size = fs::file_size(file);
  const auto take = [&](std::size_t size) {
    if (size > file_size) throw damaged(file);
    std::string bytes(size, '\0');
    stream.read(bytes.data(), std::ssize(bytes));
    return bytes;
  };
  RedisSnapshot snapshot;
  std::size_t count = 0;
  for (stream >> snapshot.time >> count; stream && count > 0; --count) {
    std::size_t key_size = 0;
    std::size_t dump_size = 0;
    std::int64_t expiry = 0;
    (stream >> key_size >> dump_size >> expiry).ignore();
    KeyState& state = snapshot.keys[take(key_size)];
    state = {take(dump_size), expiry};
  }
  if (!stream) throw damaged(file);
  return snapshot;
}

void RedisSnapshots::discard() const {
  remove_tree(folder_);
  ::rmdir(folder_.parent_path().c_str());
}

}  // namespace runabout
