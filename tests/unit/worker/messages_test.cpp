#include "worker/messages.hpp"

#include <gtest/gtest.h>

namespace runabout {
namespace {

std::string sample_answer() {
  Answer answer{.secrets = {std::string("a\0b", 3)}};
  answer.beginning.instances.emplace_back().memory["key"] =
      Object{{"list", List{1, 0.5, Blob{"x"}, Value()}}};
  answer.outcome = Outcome{.trail = {Mode::shuffled, -7, {{.move = 3, .draws = {{INT64_MIN}}}}},
                           .failure = Failure{.name = "n"}};
  std::string bytes;
  encode(answer, bytes);
  return bytes;
}

TEST(Messages, ComeBackAsTheyWent) {
  const Answer answer = decode_answer(sample_answer());
  EXPECT_EQ(answer.secrets.at(0), std::string("a\0b", 3));
  EXPECT_EQ(answer.beginning.instances.at(0).memory.at("key"),
            Value(Object{{"list", List{1, 0.5, Blob{"x"}, Value()}}}));
  EXPECT_EQ(answer.outcome->trail.executions.at(0).draws.at(0).value, INT64_MIN);
  EXPECT_EQ(answer.outcome->failure->name, "n");
}

TEST(Messages, AreRefusedWhereverTheyAreCut) {
  const std::string bytes = sample_answer();
  for (std::size_t size = 0; size < bytes.size(); ++size)
    EXPECT_THROW(decode_answer(bytes.substr(0, size)), Error) << size;
  EXPECT_THROW(decode_answer(bytes + "x"), Error);
}

}  // namespace
}  // namespace runabout
