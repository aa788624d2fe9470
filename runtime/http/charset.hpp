// Character encodings, as the Encoding Standard has browsers treat them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace runabout {

class Charset {
 public:
  /// UTF-8.
  Charset() = default;

  /// Nothing if the label is unknown.
  static std::optional<Charset> named(std::string_view label);

  /// By the "charset=" of a Content-Type.
  static std::optional<Charset> of_type(std::string_view content_type);

  static std::optional<Charset> of_byte_order_mark(std::string_view bytes);

  /// For bytes that declare none: UTF-8 if they can be, else windows-1252.
  static Charset guess(std::string_view bytes);

  const std::string& name() const { return name_; }
  bool is_utf8() const { return name_ == "UTF-8"; }

  /// UTF-8 in place of UTF-16, which no form is sent in and no <meta> can declare.
  Charset ascii_compatible() const { return name_.starts_with("UTF-") ? Charset() : *this; }

  /// To UTF-8, without a byte order mark.
  std::string decode(std::string_view bytes) const;

  /// A character that the charset lacks becomes "&#NUMBER;". Bytes that are not UTF-8 stay as they are.
  std::string encode(std::string_view text) const;

 private:
  explicit Charset(std::string_view name) : name_(name) {}

  std::string name_ = "UTF-8";
};

}  // namespace runabout
