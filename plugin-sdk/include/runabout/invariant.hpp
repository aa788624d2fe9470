// What must hold after every step.
#pragma once

#include <list>
#include <runabout/context.hpp>

namespace runabout::inline sdk {

class [[nodiscard("give it to journey.invariant")]] Invariant {
 public:
  /// `check` fails through `ctx.expect` and the like. Each instance in each trail has a fresh copy of it, so
  /// a mutable lambda can keep state.
  Invariant(std::string_view name, KeptAction check, Place place = Place())
      : kind_(RUNABOUT_CALLBACK), name_(name), place_(place), check_(std::move(check)) {}

  /// Every row of the query is a violation. Its first column should name the row.
  Invariant(std::string_view name, std::string_view sql, Place place = Place())
      : kind_(RUNABOUT_SQL), name_(name), place_(place), spec_({{"sql", sql}}) {}

  Invariant(std::int32_t builtin, Value spec, Place place)
      : kind_(builtin), place_(place), spec_(std::move(spec)) {}

  Invariant& named(std::string_view name) {
    name_ = name;
    return *this;
  }
  Invariant& on(std::string_view database) {
    database_ = database;
    return *this;
  }
  /// Also checks before the first step.
  Invariant& from_start() {
    flags_ |= RUNABOUT_FROM_START;
    return *this;
  }
  /// A violation counts only if it lasts this long.
  Invariant& eventually(std::chrono::milliseconds within = std::chrono::seconds(2)) {
    eventually_ = within;
    return *this;
  }

  /// For built-ins: look only at the table's rows that meet this SQL condition.
  Invariant& where(std::string_view condition) { return with("where", condition); }
  /// For built-ins: the column that names a row, if not the primary key.
  Invariant& key(std::string_view column) { return with("key", column); }
  /// For built-ins with a parent: its column that the child refers to, if not its primary key.
  Invariant& parent_key(std::string_view column) { return with("parent_key", column); }
  /// For `unique_by` and other built-ins: leave out soft-deleted rows.
  Invariant& live_only(std::string_view deleted_column = "deleted_at") {
    return where(std::string(deleted_column).append(" IS NULL"));
  }

  /// This must then stay where it is.
  void add_to_host() {
    using detail::lend;
    const runabout_invariant invariant{sizeof invariant, flags_,       kind_,
                                       lend(name_),      lend(place_), lend(database_),
                                       spec_.lend(),     {run, this},  eventually_.count()};
    detail::call(&runabout_host::add_invariant, &invariant);
  }

 private:
  struct Copy {
    std::uint64_t trail = 0;
    Action check;
  };

  Invariant& with(std::string_view name, std::string_view text) {
    spec_.add(name, text);
    return *this;
  }

  static runabout_status run(runabout_context context, void* data) {
    auto& self = *static_cast<Invariant*>(data);
    return detail::enter(context, self.place_, [&] {
      const runabout_instance instance = Context::current().instance();
      while (instance.index >= self.copies_.size()) self.copies_.push_back({});
      Copy& copy = *std::next(self.copies_.begin(), instance.index);
      if (copy.trail != instance.trail) copy = {instance.trail, self.check_};
      copy.check(Context::current());
    });
  }

  std::int32_t kind_;
  std::uint32_t flags_ = 0;
  std::string name_;
  Place place_;
  std::string database_;
  Value spec_;
  std::chrono::milliseconds eventually_{};
  Action check_;
  std::list<Copy> copies_;
};

// In the built-ins, tables and columns are names, which get quoted. The rest is SQL, and can refer to the row
// at hand by its table's name.

/// `column` equals `source`, an expression or a query of one value.
inline Invariant cached_column_matches(std::string_view table, std::string_view column,
                                       std::string_view source, Place place = Place()) {
  return {RUNABOUT_CACHED_COLUMN, {{"table", table}, {"column", column}, {"source", source}}, place};
}

/// `column`, what is left, equals `allowance` (a number, or SQL for each row) less `spent`.
inline Invariant quota_balances(std::string_view table, std::string_view column, const Value& allowance,
                                std::string_view spent, Place place = Place()) {
  return {RUNABOUT_QUOTA,
          {{"table", table}, {"column", column}, {"allowance", allowance}, {"spent", spent}},
          place};
}

struct Transition {
  Value from;
  Value to;
};

/// From one step to the next, a row's `state` (a column or an expression) stays or moves along an edge. If
/// `first` lists any states, a new row must be in one of them; with `from_start`, the baseline's rows are not
/// new.
inline Invariant legal_transitions(std::string_view table, std::string_view state,
                                   std::initializer_list<Transition> edges,
                                   std::initializer_list<Value> first = {}, Place place = Place()) {
  Value pairs = Value::list();
  for (const Transition& edge : edges) pairs.push(Value::list({edge.from, edge.to}));
  return {RUNABOUT_TRANSITIONS,
          Value{{"table", table}, {"state", state}}.add("edges", pairs).add("first", Value::list(first)),
          place};
}

/// SQL conditions, each on its own table's row.
struct Deleted {
  std::string_view parent = "deleted_at IS NOT NULL";
  std::string_view child = "deleted_at IS NOT NULL";
};

/// No live row of `child` refers, by `column`, to a soft-deleted row of `parent`.
inline Invariant deleted_parent_has_no_live_children(std::string_view parent, std::string_view child,
                                                     std::string_view column, Deleted deleted = {},
                                                     Place place = Place()) {
  return {RUNABOUT_SOFT_DELETE,
          {{"table", child},
           {"column", column},
           {"parent", parent},
           {"deleted", deleted.child},
           {"parent_deleted", deleted.parent}},
          place};
}

/// No two rows agree in all `columns`. As in a unique index, NULL agrees with nothing.
inline Invariant unique_by(std::string_view table, std::initializer_list<Value> columns,
                           Place place = Place()) {
  return {RUNABOUT_UNIQUE, Value{{"table", table}}.add("columns", Value::list(columns)), place};
}

/// Every `column` of `child` is NULL or names a row of `parent`.
inline Invariant no_orphans(std::string_view child, std::string_view column, std::string_view parent,
                            Place place = Place()) {
  return {RUNABOUT_NO_ORPHANS, {{"table", child}, {"column", column}, {"parent", parent}}, place};
}

}  // namespace runabout::inline sdk
