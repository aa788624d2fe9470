#include "support/ids.hpp"

#include <gtest/gtest.h>

namespace runabout {
namespace {

TEST(Ids, AreLeftOutOfPathsAndKeys) {
  EXPECT_EQ(without_ids("/api/v2/posts/17/votes.json"), "/api/v2/posts/{}/votes.json");
  EXPECT_EQ(without_ids("/users/0b9c6a1e-5d0f-4c57-9a3e-7f1d2c3b4a59"), "/users/{}");
  EXPECT_EQ(without_ids("session:kXqTzLmWpRvBnHsJdFgC"), "session:{}");
}

TEST(Ids, ThatAreRandomAreToldFromSlugsAndCounters) {
  EXPECT_EQ(generated_words(R"({"id": "9f86d081884c7d65", "slug": "my-first-blog-post", "n": 12})"),
            std::vector<std::string>{"9f86d081884c7d65"});
}

}  // namespace
}  // namespace runabout
