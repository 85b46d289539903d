#include "base/json.h"

#include <gtest/gtest.h>

namespace sluice {
namespace {

std::size_t error_offset(std::string_view text) {
  try {
    Json::parse(text);
  } catch (const JsonError& error) {
    return error.offset();
  }
  return std::string::npos;
}

TEST(Json, WritesWhatItRead) {
  const std::string text = R"({"a":[1,-2.5e3,true,null,"q\"\n"],"b":{},"c":18446744073709551615})";
  EXPECT_EQ(Json::parse(text).text(), text);
  EXPECT_EQ(Json::object({{"a", Json::array({1, "b"})}}).pretty(),
            "{\n  \"a\": [\n    1,\n    \"b\"\n  ]\n}");
}

TEST(Json, WrongTypesAndMissingPartsGiveNothing) {
  const Json value = Json::parse(R"({"n":1,"s":"1"})");
  EXPECT_FALSE(value["n"].string());
  EXPECT_FALSE(value["s"].number());
  EXPECT_TRUE(value["absent"][3]["deeper"].is_null());
}

TEST(Json, IntegersAreExactOrRefused) {
  EXPECT_EQ(Json::parse("9007199254740993").unsigned_integer(), 9007199254740993U);
  EXPECT_EQ(Json::parse("3e2").unsigned_integer(), 300U);
  for (const char* text : {"-1", "1.5", "18446744073709551616", "1e30"}) {
    EXPECT_FALSE(Json::parse(text).unsigned_integer()) << text;
  }
}

TEST(Json, RelaxedSyntaxTakesWhatEditorsAndPeopleWrite) {
  const std::string text = "\xef\xbb\xbf{ /* \" */ \"a\": [1,],\r\n} // 1e-99999";
  EXPECT_EQ(Json::parse(text, Json::Syntax::relaxed).text(), R"({"a":[1]})");
  EXPECT_THROW(Json::parse(text), JsonError);
}

TEST(Json, ErrorsHaveAnOffset) {
  EXPECT_EQ(error_offset("[1 2]"), 3U);
  EXPECT_EQ(error_offset(std::string_view("{}\0x", 4)), 2U);
  EXPECT_EQ(error_offset("1e-99999999999"), 1U);
  EXPECT_LE(error_offset(std::string(1'000'000, '[')), Json::max_depth + 1);
}

}  // namespace
}  // namespace sluice
