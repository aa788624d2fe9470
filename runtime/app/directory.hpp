// Directories that are reset along with the databases, such as uploads and repositories.
#pragma once

#include <sys/stat.h>

#include <string>
#include <unordered_map>
#include <vector>

#include "support/sidecar.hpp"

namespace runabout {

struct Directory {
  std::string name;  ///< For `{dir:NAME}`. May be empty.
  Path path;         ///< Absolute, with links resolved.

  /// Reads "[NAME=]PATH". Throws an input error for a file, and for the root, home and working directories
  /// and any that holds one of them.
  static Directory parse(std::string_view text, const Path& relative_to);

  /// Stays the same even if the app puts a link in the directory's place.
  Path sidecar() const { return sidecar_beside(path); }
};

/// Makes one tree equal to another in contents, links, modes, owners and files' times. It never follows a
/// link, and leaves sockets, pipes and devices alone.
class Mirror {
 public:
  /// The `spared` SQLite files and their journals are neither copied nor touched: swapped under the app, they
  /// would lose its writes.
  Mirror(Path from, Path to, std::vector<Path> spared);

  /// Unchanged files cost one `lstat` on each side from the second time on.
  void apply();

 private:
  struct Identity {
    ino_t inode;
    std::int64_t changed;
    bool operator==(const Identity&) const = default;
  };

  void mirror(const Path& from, const Path& to);
  void mirror_file(const Path& from, const Path& to, const struct stat& source);
  void mirror_folder(const Path& from, const Path& to, const struct stat& source);
  bool same_file(const Path& from, const Path& to, const struct stat& source, const struct stat& target);
  bool is_spared(const Path& path) const;
  void remove(const Path& path);

  Path from_;
  Path to_;
  std::vector<Path> spared_;
  std::unordered_map<std::string, Identity> verified_;
};

/// A saved state of a directory, in its sidecar folder.
class DirectorySnapshot {
 public:
  DirectorySnapshot(const Directory& directory, std::string_view kind, std::vector<Path> spared);

  bool exists() const;

  /// All or nothing. A directory that does not exist is saved as that.
  void take();
  void restore();
  void discard();

 private:
  Path directory_;
  Path folder_;
  std::vector<Path> spared_;
  Mirror restorer_;
};

/// Like `remove_all`, but also through folders that are not writable.
void remove_tree(const Path& path);

}  // namespace runabout
