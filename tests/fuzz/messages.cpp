#include "worker/messages.hpp"

#include "harness.hpp"

void runabout::fuzz(std::string_view input) {
  if (input.starts_with('o')) decode_order(input.substr(1));
  if (input.starts_with('e')) decode_events(input.substr(1));
  std::string bytes;
  encode(decode_answer(input), bytes);
  require(bytes.size() <= input.size());
}
