#include <gtest/gtest.h>

#include <numeric>

#include "base/bytes.h"
#include "base/log.h"
#include "base/text.h"
#include "support/recorded_log.h"

namespace sluice {
namespace {

TEST(Hex, RoundTripsEveryByte) {
  Bytes bytes(256);
  std::iota(bytes.begin(), bytes.end(), 0);
  EXPECT_EQ(from_hex(to_hex(bytes)), bytes);
  EXPECT_EQ(to_hex(from_hex("00aBFf").value()), "00abff");
  EXPECT_EQ(from_hex(""), Bytes());
}

TEST(Hex, RefusesAnythingButPairsOfDigits) {
  for (const char* text : {"0", "abc", "0g", "g0", "0x00", "-1", "+1", " 1", "1 "}) {
    EXPECT_FALSE(from_hex(text)) << text;
  }
  EXPECT_TRUE(hash_from_hex(std::string(64, 'f')));
  EXPECT_FALSE(hash_from_hex(std::string(62, 'f')));
  EXPECT_FALSE(hash_from_hex(std::string(66, 'f')));
}

TEST(Integers, FollowTheByteOrder) {
  Bytes bytes(3);
  store_integer(bytes, 0xff010203, ByteOrder::little);
  EXPECT_EQ(to_hex(bytes), "030201");
  EXPECT_EQ(load_integer(bytes, ByteOrder::little), 0x010203U);
  EXPECT_EQ(load_integer(bytes, ByteOrder::big), 0x030201U);
  store_integer(bytes, 0x010203, ByteOrder::big);
  EXPECT_EQ(to_hex(bytes), "010203");
}

TEST(Sha256, GivesTheStandardsExample) {
  EXPECT_EQ(to_hex(sha256(bytes_of("abc"))),
            "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

TEST(Text, TrimsSplitsAndJoins) {
  EXPECT_EQ(trim(" \t a b\r\n"), "a b");
  EXPECT_EQ(trim(" \n"), "");
  EXPECT_EQ(split("a,,b,", ','), (std::vector<std::string_view>{"a", "", "b", ""}));
  EXPECT_EQ(join({"a", "b"}, " or "), "a or b");
  EXPECT_EQ(lower_case("Lyra2-É"), "lyra2-É");
}

TEST(Text, PrintableDisarmsWhatCouldSteerATerminal) {
  EXPECT_EQ(printable("a\033[2Jb\r\nc\td"), "a?[2Jb??c d");
  EXPECT_EQ(printable("\xc2\x9b|\xff|\xe2\x82"), "?|?|??");
  const Bytes right_to_left_override{0xe2, 0x80, 0xae};
  EXPECT_EQ(printable(std::string(right_to_left_override.begin(), right_to_left_override.end())), "?");
  EXPECT_EQ(printable("größe 矿池"), "größe 矿池");
}

TEST(Text, PrintableCutsBetweenCharacters) {
  EXPECT_EQ(printable("abcd", 4), "abcd");
  EXPECT_EQ(printable("abcde", 4), "abcd...");
  EXPECT_EQ(printable("ééé", 3), "éé...");
}

TEST(Text, FormatsQuantitiesWithAFittingUnit) {
  EXPECT_EQ(format_hashrate(58700), "58.70 kH/s");
  EXPECT_EQ(format_hashrate(4.2e9), "4.200 GH/s");
  EXPECT_EQ(format_size(1023), "1023 B");
  EXPECT_EQ(format_size(1536), "1.5 KiB");
  EXPECT_EQ(format_size(6 << 20), "6 MiB");
  EXPECT_EQ(format_duration(Seconds(0.041)), "41 ms");
  EXPECT_EQ(format_duration(Seconds(720)), "12 min");
  EXPECT_EQ(format_duration(Seconds(5990)), "1.7 h");
  EXPECT_EQ(format_difficulty(50000), "50000");
}

TEST(Log, NamesItsLinesAndKeepsEachOnOne) {
  const test::RecordedLog record;
  record.log().named("GPU 0").named("lyra2").warning("said {}", "no\nyes");
  EXPECT_EQ(record.text(), "GPU 0: lyra2: said no?yes\n");
}

TEST(Log, WritesVerboseLinesOnlyWhenAsked) {
  const test::RecordedLog record;
  record.log(false).verbose("hidden");
  record.log(false).write(Level::verbose, "hidden");
  record.log(true).write_lines(Level::verbose, "one\ntwo\n");
  EXPECT_EQ(record.text(), "one\ntwo\n");
}

}  // namespace
}  // namespace sluice
