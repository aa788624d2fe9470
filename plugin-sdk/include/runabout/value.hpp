// Values for JSON bodies, forms, rows and the context.
#pragma once

#include <charconv>
#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <runabout/host.hpp>
#include <vector>

namespace runabout::inline sdk {

/// Braces make a list, or an object if every item is a pair that starts with text:
/// `{{"title", "Hello"}, {"labels", {1, 2}}}`. Reading it as the wrong kind fails the step.
///
/// Its larger members are not inlined, which halves the time that a journey takes to compile.
class Value {
 public:
  Value() = default;
  Value(std::nullptr_t) {}
  Value(std::same_as<bool> auto flag) : kind_(RUNABOUT_BOOLEAN), integer_(flag ? 1 : 0) {}
  Value(std::same_as<char> auto character) : Value(std::string_view(&character, 1)) {}
  template <typename Integer>
    requires(std::integral<Integer> && !std::same_as<Integer, bool> && !std::same_as<Integer, char>)
  Value(Integer number) : kind_(RUNABOUT_INTEGER), integer_(static_cast<std::int64_t>(number)) {
    static_assert(!std::same_as<Integer, wchar_t> && !std::same_as<Integer, char8_t> &&
                      !std::same_as<Integer, char16_t> && !std::same_as<Integer, char32_t>,
                  "runabout: this character would be sent as its number; write it in plain double quotes");
    if constexpr (std::unsigned_integral<Integer>) {
      if (integer_ < 0) *this = std::to_string(number);
    }
  }
  /// The compiler sees NULL go into a number only where that is no template.
  Value(long number) : kind_(RUNABOUT_INTEGER), integer_(number) {}
  template <typename Enum>
    requires(std::is_enum_v<Enum> && std::convertible_to<Enum, std::int64_t>)
  Value(Enum number) : Value(static_cast<std::int64_t>(number)) {}
  Value(double number) : kind_(RUNABOUT_REAL), real_(number) {}
  Value(long double number) : Value(static_cast<double>(number)) {}
  [[gnu::noinline]] Value(std::string_view text) : kind_(RUNABOUT_TEXT), text_(text) {}
  Value(const char* text) : Value(std::string_view(text)) {}
  Value(const std::string& text) : Value(std::string_view(text)) {}
  template <typename Item>
    requires std::convertible_to<Item, Value>
  Value(const std::vector<Item>& items) : kind_(RUNABOUT_LIST) {
    for (const Item& item : items) push(item);
  }
  [[gnu::noinline]] Value(std::initializer_list<Value> items) : kind_(RUNABOUT_OBJECT) {
    for (const Value& item : items) {
      if (!item.is_named_pair()) kind_ = RUNABOUT_LIST;
    }
    for (const Value& item : items) {
      kind_ == RUNABOUT_LIST ? push(item) : add(item.items_[0].text_, item.items_[1]);
    }
  }
  [[gnu::noinline]] explicit Value(const runabout_value& lent)
      : kind_(lent.kind),
        integer_(lent.integer),
        real_(lent.real),
        name_(detail::copy(lent.name)),
        text_(detail::copy(lent.text)) {
    for (std::size_t i = 0; i < lent.count; ++i) append(Value(lent.items[i]));
  }
  [[gnu::noinline]] Value(const Value&) = default;
  [[gnu::noinline]] Value(Value&&) noexcept = default;
  [[gnu::noinline]] Value& operator=(const Value& other) { return *this = Value(other); }
  [[gnu::noinline]] Value& operator=(Value&&) noexcept = default;
  [[gnu::noinline]] ~Value() = default;

  static Value list(std::initializer_list<Value> items = {}) {
    Value made = of_kind(RUNABOUT_LIST);
    for (const Value& item : items) made.push(item);
    return made;
  }
  static Value object() { return of_kind(RUNABOUT_OBJECT); }
  static Value blob(std::string_view bytes) {
    Value made = bytes;
    made.kind_ = RUNABOUT_BLOB;
    return made;
  }

  /// Makes this a list, and appends to it.
  [[gnu::noinline]] Value& push(const Value& item) {
    kind_ = RUNABOUT_LIST;
    append(item);
    items_.back().name_.clear();
    return *this;
  }

  /// Makes this an object, and appends to it.
  [[gnu::noinline]] Value& add(std::string_view name, const Value& item) {
    push(item).items_.back().name_ = name;
    kind_ = RUNABOUT_OBJECT;
    return *this;
  }

  /// One of RUNABOUT_NULL, RUNABOUT_INTEGER and so on.
  std::int32_t kind() const { return kind_; }
  bool is_null() const { return kind_ == RUNABOUT_NULL; }

  /// Also reads a whole number that came as text, as the sums of PostgreSQL and MySQL do.
  [[gnu::noinline]] std::int64_t integer(Place place = Place()) const {
    std::int64_t number = integer_;
    if (kind_ != RUNABOUT_INTEGER && !parse(number)) mismatch("an integer", place);
    return number;
  }
  double real(Place place = Place()) const {
    double number = kind_ == RUNABOUT_INTEGER ? static_cast<double>(integer_) : real_;
    if (kind_ != RUNABOUT_INTEGER && kind_ != RUNABOUT_REAL && !parse(number)) mismatch("a number", place);
    return number;
  }
  /// Also reads an integer, which is how SQLite and MySQL keep booleans.
  bool boolean(Place place = Place()) const {
    if (kind_ != RUNABOUT_BOOLEAN && kind_ != RUNABOUT_INTEGER) mismatch("a boolean", place);
    return integer_ != 0;
  }
  std::string text(Place place = Place()) const {
    if (kind_ != RUNABOUT_TEXT && kind_ != RUNABOUT_BLOB) mismatch("text", place);
    return text_;
  }

  /// The items of a list or an object. Those of an object have a `name`.
  std::size_t size() const { return items_.size(); }
  bool empty() const { return items_.empty(); }
  const Value* begin() const { return items_.data(); }
  const Value* end() const { return items_.data() + items_.size(); }
  const std::string& name() const { return name_; }

  /// Null where there is no such item.
  template <std::integral Index>
  Value operator[](Index index) const {
    return static_cast<std::size_t>(index) < size() ? items_[static_cast<std::size_t>(index)] : Value();
  }
  [[gnu::noinline]] Value operator[](std::string_view item_name) const {
    for (const Value& item : items_) {
      if (item.name_ == item_name) return item;
    }
    return {};
  }

  /// 1 equals 1.0, and the order of an object's items does not matter.
  [[gnu::noinline]] bool operator==(const Value& other) const {
    if (kind_ == RUNABOUT_INTEGER && other.kind_ == RUNABOUT_REAL) return real() == other.real_;
    if (kind_ == RUNABOUT_REAL && other.kind_ == RUNABOUT_INTEGER) return other == *this;
    bool equal = kind_ == other.kind_ && integer_ == other.integer_ && real_ == other.real_ &&
                 text_ == other.text_ && size() == other.size();
    for (std::size_t i = 0; equal && i < size(); ++i) {
      equal = items_[i].name_ == other.items_[i].name_ ? items_[i] == other.items_[i]
                                                       : items_[i] == other[items_[i].name_];
    }
    return equal;
  }

  /// This value as the C ABI takes it, valid until it is next changed or lent.
  [[gnu::noinline]] runabout_value lend() const {
    runabout_value* lent = lent_items_.renew(size());
    for (std::size_t i = 0; i < size(); ++i) lent[i] = items_[i].lend();
    return {kind_, detail::lend(name_), integer_, real_, detail::lend(text_), lent, size()};
  }

 private:
  static Value of_kind(std::int32_t kind) {
    Value made;
    made.kind_ = kind;
    return made;
  }

  /// The one way in, so that the vector's growth is compiled once.
  void append(Value item) { items_.push_back(std::move(item)); }

  bool is_named_pair() const {
    return kind_ == RUNABOUT_LIST && size() == 2 && items_[0].kind_ == RUNABOUT_TEXT;
  }

  template <typename Number>
  bool parse(Number& number) const {
    const char* last = text_.data() + text_.size();
    const auto [stop, error] = std::from_chars(text_.data(), last, number);
    return kind_ == RUNABOUT_TEXT && error == std::errc() && stop == last;
  }

  [[noreturn, gnu::noinline]] void mismatch(const char* wanted, Place place) const {
    const runabout_value actual = lend();
    std::string message = name_.empty() ? "the value" : name_;
    detail::report(false, message.append(" is not ").append(wanted), place, nullptr, &actual);
    throw Stop();
  }

  std::int32_t kind_ = RUNABOUT_NULL;
  std::int64_t integer_ = 0;
  double real_ = 0;
  std::string name_;
  std::string text_;
  std::vector<Value> items_;
  mutable detail::Scratch<runabout_value> lent_items_;
};

/// The values for a statement's placeholders or a path's `{}`: `{id, "open"}`.
class Values {
 public:
  Values() = default;
  Values(std::initializer_list<Value> items) : list_(Value::list(items)) {}
  Values(const std::vector<Value>& items) : list_(items) {}

  runabout_value lend() const { return list_.lend(); }

 private:
  Value list_;
};

namespace detail {

/// Calls a host function whose last parameter receives a value.
template <typename Function, typename... Args>
Value fetch(Function runabout_host::* function, Args... args) {
  runabout_value value{};
  call(function, args..., &value);
  return Value(value);
}

/// Calls a host function whose last parameter is a value.
template <typename Function, typename... Args>
void give(const Value& value, Function runabout_host::* function, Args... args) {
  const runabout_value lent = value.lend();
  call(function, args..., &lent);
}

[[gnu::noinline]] inline void check(bool passed, const Value& actual, const Value& expected,
                                    std::string_view message, Place place) {
  const runabout_value lent_actual = actual.lend();
  const runabout_value lent_expected = expected.lend();
  if (report(passed, message, place, &lent_expected, &lent_actual) != RUNABOUT_OK) throw Stop();
}

}  // namespace detail

/// Ends the run because the journey itself is wrong.
[[noreturn]] inline void abort(std::string_view message) {
  detail::host->abort(detail::current, detail::lend(message));
  throw Stop();
}

/// The value of `--param NAME=VALUE`, or `fallback`.
inline std::string param(std::string_view name, std::string_view fallback) {
  const Value value = detail::fetch(&runabout_host::param, detail::lend(name));
  return value.is_null() ? std::string(fallback) : value.text();
}

/// The value of `--param NAME=VALUE`, which must be given.
inline std::string param(std::string_view name) {
  const Value value = detail::fetch(&runabout_host::param, detail::lend(name));
  if (value.is_null()) abort(std::string("the plugin needs --param ").append(name).append("=VALUE"));
  return value.text();
}

inline Value parse_json(std::string_view json) {
  return detail::fetch(&runabout_host::read_json, detail::lend(json), detail::lend(""))[0];
}

}  // namespace runabout::inline sdk
