#include "http/charset.hpp"

#include <unicode/ucnv.h>
#include <unicode/unistr.h>
#include <utf8.h>

#include <map>

#include "support/error.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

icu::LocalUConverterPointer open_converter(const std::string& name) {
  UErrorCode status = U_ZERO_ERROR;
  return icu::LocalUConverterPointer(ucnv_open(name.c_str(), &status));
}

icu::StringPiece piece(std::string_view text) {
  return {text.data(), static_cast<std::int32_t>(text.size())};
}

}  // namespace

std::optional<Charset> Charset::named(std::string_view label) {
  // Browsers take these labels for the larger charsets that pages mean by them.
  static const std::map<std::string_view, std::string_view> wider{{"US-ASCII", "windows-1252"},
                                                                  {"ISO-8859-1", "windows-1252"},
                                                                  {"ISO-8859-9", "windows-1254"},
                                                                  {"TIS-620", "windows-874"},
                                                                  {"GB2312", "GBK"},
                                                                  {"EUC-KR", "windows-949"},
                                                                  {"UTF-16", "UTF-16LE"}};
  const std::string alias(trim(label));
  for (const char* standard : {"MIME", "IANA", "WINDOWS"}) {
    UErrorCode status = U_ZERO_ERROR;
    const char* name = ucnv_getStandardName(alias.c_str(), standard, &status);
    if (name && open_converter(name).isValid()) return Charset(wider.contains(name) ? wider.at(name) : name);
  }
  return std::nullopt;
}

std::optional<Charset> Charset::of_type(std::string_view content_type) {
  constexpr std::string_view key = "charset";
  const std::string type = lower_case(content_type);
  for (auto at = type.find(key); at != std::string::npos; at = type.find(key, at + 1)) {
    std::string_view rest = trim(std::string_view(type).substr(at + key.size()));
    if (!rest.starts_with('=')) continue;
    rest = trim(rest.substr(1));
    if (rest.starts_with('"') || rest.starts_with('\'')) rest.remove_prefix(1);
    return named(rest.substr(0, rest.find_first_of("\"'; \t")));
  }
  return std::nullopt;
}

std::optional<Charset> Charset::of_byte_order_mark(std::string_view bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF")) return Charset();
  if (bytes.starts_with("\xFE\xFF")) return Charset("UTF-16BE");
  if (bytes.starts_with("\xFF\xFE")) return Charset("UTF-16LE");
  return std::nullopt;
}

Charset Charset::guess(std::string_view bytes) {
  return utf8::is_valid(bytes.begin(), bytes.end()) ? Charset() : Charset("windows-1252");
}

std::string Charset::decode(std::string_view bytes) const {
  std::string text;
  if (is_utf8()) {
    text = bytes;
  } else {
    const icu::StringPiece whole = piece(bytes);
    icu::UnicodeString(whole.data(), whole.size(), name_.c_str()).toUTF8String(text);
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  return text;
}

std::string Charset::encode(std::string_view text) const {
  if (is_utf8() || !utf8::is_valid(text.begin(), text.end())) return std::string(text);
  const icu::LocalUConverterPointer converter = open_converter(name_);
  UErrorCode status = U_ZERO_ERROR;
  ucnv_setFromUCallBack(converter.getAlias(), UCNV_FROM_U_CALLBACK_ESCAPE, UCNV_ESCAPE_XML_DEC, nullptr,
                        nullptr, &status);
  std::string bytes(text.size() * 8, '\0');  // room for every character to be escaped
  bytes.resize(icu::UnicodeString::fromUTF8(piece(text))
                   .extract(bytes.data(), piece(bytes).size(), converter.getAlias(), status));
  if (status > U_ZERO_ERROR)
    throw environment_error("charset", "cannot write a form in {}: {}", name_, u_errorName(status));
  return bytes;
}

}  // namespace runabout
