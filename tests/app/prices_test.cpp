#include "app/profit/prices.h"

#include <gtest/gtest.h>

#include <stdexcept>

#include "app/profit/workload.h"
#include "support/fails_with.h"

namespace sluice {
namespace {

PriceSheet sheet_of(std::string_view text, Seconds age = {}) {
  return parse_prices(text, "test", WallClock::now() - std::chrono::duration_cast<WallClock::duration>(age));
}

PriceSheet xelis_at(double per_day, Seconds age = {}) {
  return sheet_of(fmt::format(R"({{"XEL": {{"per_day": {}, "hashrate": 1}}}})", per_day), age);
}

// The figures are those of a real record, which gave 0.0001356 BTC a day at 310 TH/s.
std::string record(std::string_view tag, std::string_view more = "") {
  return fmt::format(R"({{"tag":"{}","block_time":"177.0","block_reward":2252.15,)"
                     R"("nethash":57388423882767740112,"exchange_rate":0.0000228306,"lagging":false{}}})",
                     tag, more);
}

PriceSheet list_of(const std::vector<std::string>& records) {
  std::string text;
  for (const std::string& it : records) text += fmt::format(R"("{}":{},)", text.size(), it);
  return sheet_of(R"({"coins":{)" + text + "}}");
}

PriceSheet bitcoin_sheet() {
  return sheet_of(R"({"id":1,"tag":"BTC","block_time":"600","block_reward":3.125,"nethash":1e21,
                      "exchange_rate":100000,"exchange_rate_curr":"BTC"})");
}

double price_of(const Prices& prices, std::string_view ticker) {
  return prices.at(find_coin(ticker)).per_hashrate;
}

TEST(Prices, OwnFormatGivesWhatOneHashPerSecondEarns) {
  const PriceSheet sheet = sheet_of(
      "\xef\xbb\xbf"
      R"({"xel": {"per_day": 1.70, "hashrate": 53500}, // Mine.
          "Quantus": {"per_day": "1.50", "hashrate": 1e9}, "GOLD": 7,})");
  EXPECT_DOUBLE_EQ(price_of(sheet.prices, "XEL"), 1.70 / 53500);
  EXPECT_DOUBLE_EQ(price_of(sheet.prices, "QTC"), 1.5e-9);
  EXPECT_EQ(sheet.unknown, std::vector<std::string>{"GOLD"});
}

TEST(Prices, BadSheetsAreRefusedWithTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"<html>", "not JSON: line 1"},
      {"[]", "names no coin"},
      {R"({"coins": {}})", "no current price"},
      {R"({"XEL": 1.7})", "XEL: \"per_day\""},
      {R"({"XEL": {"per_day": -1, "hashrate": 1}})", "XEL: \"per_day\""},
      {R"({"XEL": {"per_day": "1,70", "hashrate": 1}})", "XEL: \"per_day\""},
      {R"({"XEL": {"per_day": "nan", "hashrate": 1}})", "XEL: \"per_day\""},
      {R"({"XEL": {"per_day": 1, "hashrate": 0}})", "XEL: \"hashrate\""},
      {R"({"XEL": {"per_day": 1, "hashrate": "53 kH/s"}})", "XEL: \"hashrate\""},
      {R"({"XEL": {"per_day": 1e300, "hashrate": 1e-300}})", "absurd"},
      {R"({"XEL": {"per_day": 1, "hashrate": 1, "timestamp": 1e18}})", "XEL: \"timestamp\""},
      {R"({"XEL": {"per_day": 1, "hashrate": 1}, "Xelis": {"per_day": 2, "hashrate": 1}})", "listed twice"},
      {std::string(100, '['), "nested"},
      {std::string(PriceSheet::max_bytes + 1, ' '), "larger than"}};
  for (const auto& it : cases)
    EXPECT_TRUE(test::fails_with<std::runtime_error>(it.second, [&] { sheet_of(it.first); }));
}

TEST(Prices, WhatToMineIsConvertedToDollarsOrNotUsed) {
  const PriceSheet list = list_of({record("RVN"), record("PRL"), record("NICEHASH")});
  const Prices prices = combine_prices({list, bitcoin_sheet()});
  EXPECT_EQ(prices.size(), 2U);
  EXPECT_NEAR(310e12 * price_of(prices, "RVN"), 13.56, 0.005);
  EXPECT_DOUBLE_EQ(1e21 * price_of(prices, "BTC"), 144 * 3.125 * 100000);
  EXPECT_TRUE(combine_prices({list}).empty());
}

TEST(Prices, WhatToMineEntriesThatWouldMisleadAreSkipped) {
  const PriceSheet sheet = list_of(
      {record("QUANTUS"), record("QTC", R"(,"block_reward":1)"), record("QUAI", R"(,"algorithm":"SHA-256")"),
       record("MEWC", R"(,"algorithm":"MeowPow")"),
       record("MEWC", R"(,"algorithm":"Scrypt","block_reward":1)"), record("ERG", R"(,"lagging":true)"),
       record("ETC", R"(,"nethash":0)"), record("CFX", R"(,"exchange_rate_curr":"USDT")")});
  EXPECT_EQ(sheet.prices.size(), 2U);
  for (const char* ticker : {"QTC", "MEWC"})
    EXPECT_NEAR(310e12 * price_of(sheet.prices, ticker), 0.0001356, 1e-7);
  EXPECT_EQ(list_of({record("QUAI", R"(,"algorithm":"KawPow")")}).prices.size(), 1U);
}

TEST(Prices, TheLaterSourceWinsUnlessItIsStale) {
  const Seconds old = Price::lifetime + Seconds{60};
  EXPECT_EQ(price_of(combine_prices({xelis_at(1), xelis_at(2)}), "XEL"), 2);
  EXPECT_EQ(price_of(combine_prices({xelis_at(1), xelis_at(2, old)}), "XEL"), 1);
  EXPECT_EQ(describe_prices(xelis_at(2, old).prices), "test (6 h old, stale)");
  const PriceSheet dated = list_of({record("RVN", R"(,"timestamp":1700000000)")});
  EXPECT_TRUE(combine_prices({dated, bitcoin_sheet()}).at(find_coin("RVN")).is_stale());
}

TEST(Prices, AHundredfoldJumpIsAbsurd) {
  for (const double price : {0.0, 0.02, 99.0})
    EXPECT_NO_THROW(check_price_changes(xelis_at(1), xelis_at(price)));
  for (const double price : {0.009, 101.0}) {
    EXPECT_TRUE(test::fails_with<std::runtime_error>(
        "absurd", [&] { check_price_changes(xelis_at(1), xelis_at(price)); }));
  }
  EXPECT_NO_THROW(check_price_changes(xelis_at(1, 2 * Price::lifetime), xelis_at(1000)));
}

TEST(Prices, AnAlgorithmStandsForItsOnlyCoin) {
  EXPECT_EQ(priced_coin(nullptr, find_algorithm("etchash-mini")), find_coin("ETC"));
  EXPECT_EQ(priced_coin(nullptr, find_algorithm("kawpow")), nullptr);
  EXPECT_EQ(priced_coin(find_coin("QUAI"), find_algorithm("kawpow")), find_coin("QUAI"));
}

TEST(Workload, APairEarnsBothCoinsAndPaysForPowerOnce) {
  const Prices prices =
      sheet_of(R"({"XEL": {"per_day": 2, "hashrate": 50000}, "QTC": {"per_day": 1, "hashrate": 1e9}})")
          .prices;
  const Workload pair{find_pair("xelishashv3+quantus"), find_coin("XEL"), find_coin("QTC")};
  const Earnings earnings = pair.earnings({25000, 0.5e9, 500}, prices, 0.1).value();
  EXPECT_DOUBLE_EQ(earnings.revenue, 1.5);
  EXPECT_NEAR(earnings.profit(), 0.3, 1e-12);
  EXPECT_DOUBLE_EQ(pair.dual_worth(prices).value(), 2.5e-5);
  EXPECT_FALSE(pair.earnings({25000, 0.5e9, 500}, xelis_at(1).prices, 0.1));
}

TEST(Workload, CoinsOfOneAlgorithmShareADagUnlessTheirHeightsDiffer) {
  const auto dag_of = [](const char* it) {
    return Workload{&find_coin(it)->algorithm(), find_coin(it)}.dag_bytes();
  };
  EXPECT_EQ(dag_of("XNA"), dag_of("RVN"));
  EXPECT_LT(dag_of("OCTA"), dag_of("ETHW"));
}

}  // namespace
}  // namespace sluice
