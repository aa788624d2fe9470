// Which execution of a trail made each row or last wrote each cell, and so whose work still stands.
#pragma once

#include <span>
#include <unordered_map>

#include "search/lesson.hpp"
#include "search/state_view.hpp"

namespace runabout {

/// The work of one execution. Its parts are the rows that it made or, if it made none, the cells, files and
/// keys that it wrote.
struct Deed {
  Move move = 0;
  Hash shape = 0;  ///< Tells apart what one step can do, such as closing and reopening.
  int times = 1;   ///< With the earlier deeds of its step that it has replaced.
  int parts = 0;
  int standing = 0;  ///< The parts that no later deed has removed or overwritten.

  bool is_intact() const { return standing == parts; }
};

class Provenance {
 public:
  explicit Provenance(const StateView& view) : view_(view) {}

  /// `names` are those of the values that it drew and the rows that it picked.
  /// Fills in `change`, except for its impact.
  void add(Move move, std::span<const Hash> names, const Delta& delta, Change& change);

  const std::vector<Deed>& deeds() const { return deeds_; }

  /// The standing deeds that drew, picked or made something of those names, each with the share of them that
  /// it has. Oldest first. A share below 1 means a related row, such as a parent or a sibling.
  std::map<const Deed*, double> deeds_on(std::span<const Hash> names) const;

  /// The steps that made the rows which have those names as their keys.
  std::vector<Move> makers_of(std::span<const Hash> names) const;

 private:
  struct Writes;

  static void read_update(const TableView& table, Hash row, const RowChange& cells, Writes& writes);
  void read_row(const TableView& table, Hash row, const RowChange& cells, Writes& writes);
  void take_from_author(Hash part);

  const StateView& view_;
  std::vector<Deed> deeds_;
  std::unordered_map<Hash, std::size_t> authors_;  // by part
  std::unordered_map<Hash, std::vector<std::size_t>> by_name_;
  std::unordered_map<Hash, Move> makers_;  // by the name of a row's key
};

}  // namespace runabout
