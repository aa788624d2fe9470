#include <gtest/gtest.h>

#include "support/error.hpp"
#include "support/json.hpp"
#include "support/text.hpp"
#include "support/time.hpp"

namespace runabout {
namespace {

using namespace std::chrono_literals;

TEST(Duration, IsReadAsPeopleTypeIt) {
  EXPECT_EQ(parse_duration("250ms"), 250ms);
  EXPECT_EQ(parse_duration(" 1.5 m "), 90s);
  EXPECT_EQ(parse_duration("1h 30min"), 90min);
  EXPECT_EQ(parse_duration("90"), 90s);
  for (const char* wrong : {"", "s", "-1s", "1x", "1m30", "nan", "inf", "1e3", "400d", "1,5s"}) {
    EXPECT_EQ(parse_duration(wrong), std::nullopt) << wrong;
  }
}

TEST(Json, KeepsTheOrderOfKeysAndEveryDigit) {
  EXPECT_EQ(to_json(parse_json(R"({"b": -9223372036854775808, "a": [0.1, null, true]})")),
            R"({"b":-9223372036854775808,"a":[0.1,null,true]})");
  EXPECT_EQ(parse_json("123456789012345678901234567890"), Value("123456789012345678901234567890"));
}

TEST(Json, FollowsPointers) {
  const Value root = parse_json(R"({"a/b": [{"~": 7}], "": 1})");
  EXPECT_EQ(*at_pointer(root, "/a~1b/0/~0"), Value(7));
  EXPECT_EQ(*at_pointer(root, "/"), Value(1));
  EXPECT_EQ(at_pointer(root, "/a~1b/1"), nullptr);
  EXPECT_THROW(at_pointer(root, "id"), Error);
}

TEST(Text, IsNeverCutInsideACharacter) { EXPECT_EQ(abbreviate("aéb", 2), "a..."); }

TEST(Text, SuggestsOnlyWhatIsNear) {
  EXPECT_EQ(did_you_mean("shufles", {"seed", "shuffles"}), R"( Did you mean "shuffles"?)");
  EXPECT_EQ(did_you_mean("zebra", {"seed", "shuffles"}), "");
}

}  // namespace
}  // namespace runabout
