#include "app/app.hpp"

#include <gtest/gtest.h>

#include "app/clock.hpp"
#include "support/error.hpp"

namespace runabout {
namespace {

TEST(FillCommand, GivesTheShellTheValueInsideAnyQuotes) {
  const std::string value = R"(it's "$HOME" \ {port} *)";
  for (const bool is_secret : {false, true}) {
    const Command filled =
        fill_command({R"(printf '%s|' {db} '<{db}>' "<{db}>" \'{port} "${db}" {other} {none})"},
                     {{"db", value, is_secret}, {"port", "80", is_secret}, {"none", "", is_secret}});
    EXPECT_EQ(filled.line.find("HOME") == std::string::npos, is_secret);
    const OutputLog log;
    ASSERT_TRUE(Child::start(filled, log.descriptor()).wait(std::chrono::seconds(30)));
    EXPECT_EQ(log.tail(1), fmt::format("{0}|<{0}>|<{0}>|'80||{{other}}||", value));
  }
}

TEST(Clock, ReadsIsoTimes) {
  EXPECT_EQ(parse_iso_time("1970-01-02"), 86400);
  EXPECT_EQ(parse_iso_time("2001-09-09T01:46:40Z"), 1'000'000'000);
  EXPECT_EQ(parse_iso_time("2001-09-09 02:46:40+01:00"), 1'000'000'000);
  for (const char* text : {"", "tomorrow", "2031-02-30", "2031-01-31 or so"})
    EXPECT_EQ(parse_iso_time(text), std::nullopt) << text;
}

TEST(Clock, StaysWithinTheYearsThatAppsCanWrite) {
  Clock clock({});
  for (const std::int64_t offset : {INT64_MIN, INT64_MAX}) EXPECT_THROW(clock.set_offset(offset), Error);
  EXPECT_EQ(clock.offset(), 0);
}

TEST(Clock, ForgivesADateThatWasCached) {
  const TemporaryFolder folder;
  Clock clock({.faketime_file = folder.path() / "offset"});
  clock.set_offset(4'102'444'800 - clock.now());
  int asked = 0;
  const auto ask_again = [&] {
    ++asked;
    return Fields{{"Date", "Fri, 01 Jan 2100 00:00:01 GMT"}};
  };
  for (int response = 0; response < 2; ++response)
    clock.verify({{"Date", "Wed, 01 Jan 2025 00:00:00 GMT"}}, ask_again);
  EXPECT_EQ(asked, 1);
}

}  // namespace
}  // namespace runabout
