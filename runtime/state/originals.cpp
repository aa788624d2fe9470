#include "state/originals.hpp"

#include <fmt/chrono.h>

#include "state/snapshot_errors.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

namespace fs = std::filesystem;

/// Whatever cut the run's connections may catch this one too, and the data is worth another try.
void despite_lost_connection(const std::function<void()>& task) {
  try {
    task();
  } catch (const Error& error) {
    if (error.code() != "database_unreachable") throw;
    task();
  }
}

/// "taken 3 days ago (2031-01-31 23:59 UTC)".
std::string age_of(const SavedState& saved) {
  using std::chrono::system_clock;
  if (!saved.taken) return "of unknown age";
  return fmt::format("taken {} ago ({:%F %R} UTC)",
                     display(std::max(system_clock::now() - *saved.taken, Duration())),
                     fmt::gmtime(system_clock::to_time_t(*saved.taken)));
}

/// Gives whether there was anything to keep. Only this user can read it.
bool keep_changes(Store& store, const Path& folder) {
  fs::create_directories(folder);
  fs::permissions(folder, fs::perms::owner_all);
  store.keep_changes(folder);
  if (!fs::is_empty(folder)) return true;
  std::error_code holds_more;
  for (Path empty = folder; fs::remove(empty, holds_more);) empty = empty.parent_path();
  return false;
}

}  // namespace

Originals::Originals(const StateSettings& settings) : settings_(settings), stores_(open_stores(settings)) {
  for (const std::unique_ptr<Store>& each : stores_) each->claim();
  for (const std::unique_ptr<Store>& each : stores_) each->end_stray_sessions();
}

void Originals::expect_clean() {
  std::vector<std::string> dirty;
  for (const std::unique_ptr<Store>& each : stores_) {
    if (const std::optional<SavedState> saved = each->found())
      dirty.push_back(fmt::format("{} from its snapshot, {}", each->address().display(), age_of(*saved)));
  }
  if (dirty.empty()) return drop_copies();
  throw environment_error(
      "unrestored",
      "an earlier run ended before it could restore {}, so that run's data may still be there.\n"
      "`runabout restore` puts it back as that run found it, and `runabout restore --discard` keeps it as it "
      "is now. Give either the same --db and --dir as this run.",
      join(dirty, " and "));
}

std::vector<std::string> Originals::restore(const Path& folder) {
  std::vector<std::string> sentences;
  std::vector<Store*> all;
  for (const std::unique_ptr<Store>& each : stores_) {
    all.push_back(each.get());
    const std::optional<SavedState> saved = each->found();
    if (!saved) continue;
    std::string& sentence = sentences.emplace_back(
        fmt::format("Restored {} from its snapshot, {}.", each->address().display(), age_of(*saved)));
    int number = 1;
    while (fs::exists(folder / std::to_string(number))) ++number;
    if (const Path kept = folder / std::to_string(number); keep_changes(*each, kept))
      sentence += fmt::format(" What that removed is kept in {}", kept.string());
  }
  put_back(all);
  drop_copies();
  return sentences;
}

std::vector<std::string> Originals::discard() {
  std::vector<std::string> sentences;
  for (const std::unique_ptr<Store>& each : stores_) {
    const auto say = [&](std::string_view about) {
      sentences.push_back(
          fmt::format("Kept {} as it is, and discarded its snapshot, {}.", each->address().display(), about));
    };
    try {
      if (const std::optional<SavedState> saved = each->found()) say(age_of(*saved));
    } catch (const DamagedSnapshot&) {
      say("which was damaged");
    }
    each->discard();
  }
  drop_copies();
  return sentences;
}

void Originals::drop_copies() {
  for (const std::unique_ptr<Store>& each : stores_) despite_lost_connection([&] { each->drop_copies(); });
}

void put_back(const std::vector<Store*>& stores) {
  std::vector<std::string> problems;
  for (Store* store : stores) {
    try {
      despite_lost_connection([&] { store->put_back(); });
    } catch (const std::exception& exception) {
      problems.emplace_back(exception.what());
    }
  }
  if (problems.empty()) return;
  throw environment_error("restore_failed",
                          "the data is not back as it was found: {}\nIts snapshot is kept. Remove the cause, "
                          "then run `runabout restore`.",
                          join(problems, "\n"));
}

}  // namespace runabout
