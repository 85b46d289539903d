#include "config/file.h"
#include "fixture.h"

namespace sluice {
namespace {

using ProfitConfig = ConfigTest;

TEST_F(ProfitConfig, SourcesAreFilesUrlsOrWhatToMine) {
  const auto sources = run("profit --prices WhatToMine --prices http://[::1]:81?k=1#top --prices a.json")
                           .config.profit.sources;
  ASSERT_EQ(sources.size(), 3U);
  EXPECT_EQ(sources[0].server->text(), "whattomine.com:443");
  EXPECT_TRUE(sources[0].is_tls);
  EXPECT_EQ(join(sources[0].paths), "/coins.json, /coins/1.json");
  EXPECT_EQ(sources[1].server->text(), "[::1]:81");
  EXPECT_EQ(join(sources[1].paths), "/?k=1");
  EXPECT_EQ(sources[1].label(), "http://[::1]:81");
  EXPECT_FALSE(sources[2].server);
  EXPECT_TRUE(run("profit").config.profit.sources.empty());
}

TEST_F(ProfitConfig, FlagsReplaceTheSourcesOfAFile) {
  write(R"({"prices": "https://prices.example/p?key=secret", "power-cost": 0.12})");
  const Config config = run("profit").config;
  EXPECT_EQ(config.profit.sources.at(0).server->text(), "prices.example:443");
  EXPECT_EQ(run("profit --prices a --prices b").config.profit.sources.at(0).text, "a");
  write(config::to_json(config));
  EXPECT_EQ(run("profit").config.profit, config.profit);
  expect_file_refusal(config::to_json(config::with_secrets_masked(config)), "prices[0]: this URL was masked");
}

TEST_F(ProfitConfig, MistakesAreRefused) {
  for (const std::string url : {"ftp://prices.example/", "http://", "https://me:pw@prices.example/"})
    expect_refusal("profit --prices " + url, "--prices: expected a URL");
  for (const std::string cost : {"0,12", "$1", "-1", "nan"})
    expect_refusal("profit --power-cost=" + cost, "such as 0.12");
  expect_refusal("-o a.example:1 -u me --switch", "switch needs prices");
  expect_refusal("-o a.example:1 -u me --min-profit -0.5", "min-profit needs prices");
  expect_refusal("-o a.example:1 -u me --switch-interval 0.5", "from 1 to");
}

}  // namespace
}  // namespace sluice
