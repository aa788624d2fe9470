// Whole files, and file descriptors that close themselves.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

namespace runabout {

using Path = std::filesystem::path;

class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_;
};

/// False, with `errno` set, if not all of `bytes` could be written.
bool write_all(int descriptor, std::string_view bytes);

/// Throws an input error if the file cannot be read or holds more than `limit` bytes.
std::string read_file(const Path& path, std::size_t limit);

/// Readers see the old file or the whole new one. Makes missing folders. Throws an environment error.
void write_file(const Path& path, std::string_view contents);

/// Whether `inner` is `folder` or lies under it, going by their text.
bool holds(const Path& folder, const Path& inner);

/// With links resolved.
bool is_under_working_directory(const Path& path);

/// A new folder that only this user can enter, removed with all it holds.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const Path& path() const { return path_; }

 private:
  Path path_;
};

}  // namespace runabout
