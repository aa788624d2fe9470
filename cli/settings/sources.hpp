// Flags, the environment and runabout.toml, layered: a flag beats the environment, which beats the file.
#pragma once

#include <optional>

#include "settings/config_file.hpp"
#include "support/time.hpp"

namespace runabout {

/// Its typed readers throw an input error that names the setting's origin.
class Sources {
 public:
  /// From the highest to the lowest.
  explicit Sources(std::vector<Source> layers) : layers_(std::move(layers)) {}

  const std::vector<Source>& layers() const { return layers_; }

  /// The last value in the highest layer that has any, or null.
  const Given* find(std::string_view name) const;

  /// All the values in that layer.
  std::vector<const Given*> all(std::string_view name) const;

  /// The number of that layer; past the last if there is none.
  std::size_t rank(std::string_view name) const;

  /// Given, and not as false.
  bool is_on(std::string_view name) const;
  std::string text(std::string_view name) const;
  std::optional<Path> path(std::string_view name) const;

  /// Nothing also for a toggle without a value.
  std::optional<std::int64_t> integer(std::string_view name, std::int64_t least,
                                      std::int64_t most = INT64_MAX) const;
  std::optional<Duration> duration(std::string_view name, bool may_be_zero = false) const;

 private:
  std::vector<Source> layers_;
};

}  // namespace runabout
