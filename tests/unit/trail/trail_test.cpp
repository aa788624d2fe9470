#include <gtest/gtest.h>

#include <random>

#include "trail/roster.hpp"
#include "trail/stream.hpp"
#include "trail/trail_file.hpp"

namespace runabout {
namespace {

TEST(Stream, IsTheStandardMersenneTwister) {
  for (const std::uint32_t seed : {0U, 5489U, 0xFFFFFFFFU}) {
    std::mt19937 standard(seed);
    Stream lazy(seed);
    for (int i = 0; i < 2000; ++i)
      ASSERT_EQ(lazy.next(), standard()) << "output " << i << " of seed " << seed;
  }
}

TEST(Stream, UsesZlibsChecksum) { EXPECT_EQ(crc32("123456789"), 3421780262U); }

TEST(Roster, LabelsInstancesLikeSpreadsheetColumns) {
  const JourneyDeclaration journey{.name = "j", .steps = {{"a"}}};
  const Roster roster(std::vector(703, &journey));
  EXPECT_EQ(roster.title(25), "Z: a");
  EXPECT_EQ(roster.label(26), "AA");
  EXPECT_EQ(roster.label(701), "ZZ");
  EXPECT_EQ(roster.label(702), "AAA");
}

TEST(TrailFile, ReadsBackWhatItWrote) {
  const Artifact artifact{INT64_MIN,
                          {{"A", "é \"x\"", -1, {{INT64_MAX}}}, {std::nullopt, "", 2, std::nullopt}}};
  const TrailFile read = parse_trail_file(
      to_json(TrailFile{artifact, "a/b.so", {"one", "two"}, {"key"}, Failure{FailureKind::crash, "n", "s"}}),
      "");
  EXPECT_EQ(read.artifact, artifact);
  EXPECT_EQ(read.plugin, "a/b.so");
  EXPECT_EQ(read.journeys, (std::vector<std::string>{"one", "two"}));
  EXPECT_EQ(read.parameters, std::vector<std::string>{"key"});
  EXPECT_EQ(read.failure->kind, FailureKind::crash);
}

}  // namespace
}  // namespace runabout
