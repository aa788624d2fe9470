#include "plugin/convert.hpp"

#include "http/page.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

Value nested_value_from(const runabout_value& value, std::size_t depth) {
  if (depth > max_json_depth)
    throw Misuse(fmt::format("a value is nested more than {} levels deep", max_json_depth));
  switch (value.kind) {
    case RUNABOUT_NULL:
      return {};
    case RUNABOUT_BOOLEAN:
      return value.integer != 0;
    case RUNABOUT_INTEGER:
      return value.integer;
    case RUNABOUT_REAL:
      return value.real;
    case RUNABOUT_TEXT:
      return text_from(value.text);
    case RUNABOUT_BLOB:
      return Blob{text_from(value.text)};
    case RUNABOUT_LIST: {
      List list;
      for (const runabout_value& item : items(value.items, value.count))
        list.push_back(nested_value_from(item, depth + 1));
      return list;
    }
    case RUNABOUT_OBJECT: {
      Object object;
      for (const runabout_value& item : items(value.items, value.count)) {
        object.push_back({text_from(item.name), nested_value_from(item, depth + 1)});
      }
      return object;
    }
    default:
      throw Misuse(fmt::format("a value has the unknown kind {}", value.kind));
  }
}

template <typename Container>
Container container_from(const runabout_value& lent) {
  Value value = value_from(lent);
  if (value.is_null()) return {};
  if (auto* container = std::get_if<Container>(&value)) return std::move(*container);
  throw Misuse(fmt::format("it needs {}, not {}", kind_name(Container()), kind_name(value)));
}

}  // namespace

std::string_view view(runabout_str text) {
  const std::span<const char> bytes = items(text.data, text.size);
  return {bytes.begin(), bytes.end()};
}

Duration duration_from(std::int64_t milliseconds) {
  if (milliseconds < 0 || milliseconds > 86'400'000)
    throw Misuse(fmt::format("{} ms is not between 0 and a day", milliseconds));
  return std::chrono::milliseconds(milliseconds);
}

std::string text_from(runabout_str text) { return std::string(view(text)); }
Place place_from(const runabout_place& place) { return {text_from(place.file), place.line}; }
Value value_from(const runabout_value& value) { return nested_value_from(value, 0); }
List list_from(const runabout_value& value) { return container_from<List>(value); }
Object object_from(const runabout_value& value) { return container_from<Object>(value); }

runabout_value Loan::lend(Value value) { return mirror(values_.emplace_front(std::move(value))); }

runabout_value Loan::mirror(const Value& value) {
  runabout_value lent{
      .kind = static_cast<std::int32_t>(value.index())};  // the alternatives are in the ABI's order
  if (const auto* flag = value.as<bool>()) lent.integer = *flag ? 1 : 0;
  if (const auto* integer = value.as<std::int64_t>()) lent.integer = *integer;
  if (const auto* real = value.as<double>()) lent.real = *real;
  if (const auto* text = value.as<std::string>()) lent.text = runabout::lend(*text);
  if (const auto* blob = value.as<Blob>()) lent.text = runabout::lend(blob->bytes);
  if (!value.as<List>() && !value.as<Object>()) return lent;

  std::vector<runabout_value>& mirrored = items_.emplace_front();
  if (const auto* list = value.as<List>()) {
    for (const Value& item : *list) mirrored.push_back(mirror(item));
  } else {
    for (const Member& member : *value.as<Object>())
      mirrored.emplace_back(mirror(member.value)).name = runabout::lend(member.name);
  }
  lent.items = mirrored.data();
  lent.count = mirrored.size();
  return lent;
}

runabout_response Loan::lend_reply(const ReplyPointer& reply) {
  replies_.push_back(reply);
  const Exchange& exchange = reply->exchange;
  Object headers;
  for (const Field& header : exchange.response.headers)
    headers.push_back({lower_case(header.name), header.value});
  const std::string& body = exchange.response.body;
  const Charset charset = charset_of(body, exchange.response.headers);
  return {sizeof(runabout_response),
          exchange.response.status,
          runabout::lend(exchange.request.method),
          runabout::lend(exchange.request.url),
          lend(std::move(headers)),
          runabout::lend(body),
          runabout::lend(reply->rejection),
          charset.is_utf8() ? runabout_str{} : lend(charset.decode(body)).text};
}

}  // namespace runabout
