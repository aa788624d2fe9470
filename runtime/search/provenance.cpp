#include "search/provenance.hpp"

#include <numeric>
#include <set>

#include "support/hash.hpp"

namespace runabout {
namespace {

/// A counter's values never repeat, but the way that it moves does.
Hash direction(const Value& before, const Value& after) {
  const auto* from = before.as<std::int64_t>();
  const auto* to = after.as<std::int64_t>();
  if (!from || !to) return class_of(after);
  return *to > *from ? 1 : 0;
}

/// Without a primary key, a row is known by all its cells.
Hash whole_row(const TableView& table, const Row& row) {
  Hash hash = 0;
  for (std::size_t c = 0; c < std::min(row.size(), table.columns.size()); ++c)
    hash = mix(hash, table.columns[c].hash_of(row[c]));
  return hash;
}

}  // namespace

/// One delta, sorted out. Sets, since rows with random keys come in any order.
struct Provenance::Writes {
  std::vector<Hash> made;
  std::vector<Hash> changed;
  std::set<Hash> names;
  std::set<Hash> sites;
  std::set<Hash> shape;
  std::set<Hash> tables_with_losses;
  bool updates = false;
};

void Provenance::add(Move move, std::span<const Hash> names, const Delta& delta, Change& change) {
  const auto others_intact = [&] {
    return static_cast<float>(std::ranges::count_if(
        deeds_, [&](const Deed& deed) { return deed.move != move && deed.is_intact(); }));
  };
  const float intact_before = others_intact();
  Deed& deed = deeds_.emplace_back(move);

  Writes writes{.names = {names.begin(), names.end()}};
  for (const TableChanges& changes : delta.tables) {
    const TableView* table = view_.find(changes);
    if (!table) continue;
    for (const RowChange& cells : changes.rows) {
      const Row& latest = cells.after.empty() ? cells.before : cells.after;
      const Hash row = mix(table->id, table->key_of(changes, latest));
      if (cells.before.size() == cells.after.size()) {
        read_update(*table, row, cells, writes);
      } else {
        read_row(*table, changes.key.empty() ? mix(row, whole_row(*table, latest)) : row, cells, writes);
      }
    }
  }
  std::ranges::transform(delta.paths, std::back_inserter(writes.changed), hash_text);
  std::ranges::transform(delta.keys, std::back_inserter(writes.changed), hash_text);
  if (writes.changed.empty()) writes.changed.push_back(move);  // whatever it did out of sight

  std::ranges::for_each(writes.changed, [&](Hash part) { take_from_author(part); });
  for (const Hash part : writes.made.empty() ? writes.changed : writes.made) {
    take_from_author(part);
    authors_[part] = deeds_.size() - 1;
    ++deed.standing;
  }
  deed.parts = deed.standing;
  deed.shape = std::accumulate(writes.shape.begin(), writes.shape.end(), Hash{0}, mix);
  for (const Hash name : writes.names) by_name_[name].push_back(deeds_.size() - 1);
  change.sites.assign(writes.sites.begin(), writes.sites.end());
  change.updates = writes.updates;
  change.cascades = writes.tables_with_losses.size() > 1;
  change.undone = (intact_before - others_intact()) / (intact_before + 1);
}

void Provenance::read_update(const TableView& table, Hash row, const RowChange& cells, Writes& writes) {
  for (std::size_t c = 0; c < std::min(cells.after.size(), table.columns.size()); ++c) {
    const ColumnView& column = table.columns[c];
    if (column.hash_of(cells.before[c]) == column.hash_of(cells.after[c])) continue;
    writes.changed.push_back(mix(row, c));
    writes.sites.insert(column.id);
    writes.shape.insert(mix(column.id, direction(cells.before[c], cells.after[c])));
    writes.updates = true;
  }
}

/// One that came or went.
void Provenance::read_row(const TableView& table, Hash row, const RowChange& cells, Writes& writes) {
  const bool came = cells.before.empty();
  const Row& values = came ? cells.after : cells.before;
  (came ? writes.made : writes.changed).push_back(row);
  writes.sites.insert(table.id);
  writes.shape.insert(came ? table.id : ~table.id);
  if (!came && table.related) writes.tables_with_losses.insert(table.id);
  for (std::size_t c = 0; c < std::min(values.size(), table.columns.size()); ++c) {
    const ColumnView& column = table.columns[c];
    if (!came) take_from_author(mix(row, c));
    const Hash name = name_of_cell(values[c], &column);
    if (name == 0 || !came) continue;
    writes.names.insert(name);
    if (column.identifies && column.target == column.id) makers_.emplace(name, deeds_.back().move);
  }
}

void Provenance::take_from_author(Hash part) {
  const auto author = authors_.extract(part);
  if (!author) return;
  Deed& earlier = deeds_[author.mapped()];
  Deed& latest = deeds_.back();
  if (--earlier.standing == 0 && earlier.move == latest.move && &earlier != &latest)
    latest.times += earlier.times;
}

std::vector<Move> Provenance::makers_of(std::span<const Hash> names) const {
  std::vector<Move> makers;
  for (const Hash name : names) {
    if (const auto maker = makers_.find(name); maker != makers_.end()) makers.push_back(maker->second);
  }
  return makers;
}

std::map<const Deed*, double> Provenance::deeds_on(std::span<const Hash> names) const {
  std::map<const Deed*, double> found;
  for (const Hash name : names) {
    const auto numbers = by_name_.find(name);
    if (numbers == by_name_.end()) continue;
    for (const std::size_t number : numbers->second) {
      if (deeds_[number].standing > 0) ++found[&deeds_[number]];
    }
  }
  for (auto& [deed, share] : found) share /= static_cast<double>(names.size());
  return found;
}

}  // namespace runabout
