// `$names`: which ones a journey defines, and filling them into text, values, paths and SQL.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <runabout/context.hpp>

#include "document.hpp"

namespace runabout::journey_file {

/// The values of one execution, hook or check. A name that is not here is looked for in the context.
struct Scope {
  std::map<std::string, Value> values = {};
  bool is_teardown = false;  ///< Where a missing value means that there is nothing to tear down.
};

/// `$name.field.field`
struct Reference {
  Place place;
  std::string name;
  std::vector<std::string> fields = {};
  std::optional<Value> constant = {};
  std::string step = {};  ///< That `$this` speaks of.

  /// Ends the run if nothing has that name yet, unless `may_be_unset`.
  Value get(const Scope& scope, bool may_be_unset = false) const;
  /// The same, but not a list or a row.
  Value get_scalar(const Scope& scope, bool may_be_unset = false) const;
};

/// Gives null for a parameter that is not set.
using Parameters = std::function<Value(const std::string& name)>;

/// Follows the reader through one journey, to refuse names that nothing defines.
class Names {
 public:
  explicit Names(Parameters parameters) : parameters_(std::move(parameters)) {}

  /// Starts a step, or a hook or an invariant if it is empty. Draws end here.
  void enter(std::string step);
  void add_draw(const Node& name, bool has_fields);
  void add_memory(const Node& name);
  /// Leaves room for what a later step remembers.
  Reference refer(Place place, std::string_view dotted);
  /// For what looks like a name in a SQL string, where nothing can be bound.
  void note_quoted(Place place, const std::string& name);

  void add_actor(const std::string& name) { actors_.push_back(name); }
  void note_actor(const Node& name) { actors_used_.push_back(&name); }

  /// From now on any name but `$param` is refused, with that advice.
  void forbid_all(std::string advice) { advice_ = std::move(advice); }

  /// Once the whole journey has been read.
  void check() const;

 private:
  struct Use {
    Place place;
    std::string name;
    bool is_quoted;
    std::string nearest_draw = {};
  };

  Parameters parameters_;
  std::string advice_;
  std::string step_;
  std::map<std::string, bool> draws_;  // whether each may have fields
  std::map<std::string, bool> remembered_;
  std::vector<Use> uses_;
  std::vector<std::string> actors_;
  std::vector<const Node*> actors_used_;
};

/// Text with names in it.
class Template {
 public:
  enum class Syntax { plain, sql };

  Template() = default;
  Template(std::string_view written, Place place, Names& names, Syntax syntax = Syntax::plain);
  Template(const Node& node, Names& names, Syntax syntax = Syntax::plain)
      : Template(node.text, node.place, names, syntax) {}

  /// Null unless it is one name and nothing else.
  const Reference* only_name() const;
  bool has_names() const { return !references_.empty(); }

  /// With what `spell` makes of each name in its place.
  std::string fill(const std::function<std::string(const Reference&)>& spell) const;
  std::string text(const Scope& scope) const;
  /// With each value encoded. A path that is just a name is taken as it is.
  std::string path(const Scope& scope) const;

 private:
  std::vector<std::string> literals_{1};  // around the references
  std::vector<Reference> references_;
};

/// A statement whose names are bound. One that nothing has remembered yet is NULL.
class Sql {
 public:
  Sql(const Node& node, std::string database, Names& names);

  bool has_names() const { return text_.has_names(); }
  Value rows(const Scope& scope) const;
  Value pick_row(const Scope& scope) const;
  /// Its first cell, or the value itself if it is just a name.
  Value value(const Scope& scope) const;

 private:
  std::string bind(const Scope& scope, std::vector<Value>& values) const;

  Template text_;
  std::string database_;
  Place place_;
};

using Evaluate = std::function<Value(Scope&)>;

/// Any YAML, with its names filled in. With `as_written`, numbers keep their spelling, as text.
Evaluate read_value(const Node& node, Names& names, bool as_written = false);

/// Whether text that could be several things is a query.
bool is_query(std::string_view text);
/// Neither null, false nor zero.
bool is_true(const Value& value);
std::string text_of(const Value& scalar);

/// Ends the run, for a mistake that only shows while it plays.
[[noreturn]] void give_up(Place place, std::string_view message);

}  // namespace runabout::journey_file
