#include "app/profit/prices.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <stdexcept>

#include "base/json.h"
#include "base/text.h"

namespace sluice {
namespace {

constexpr double seconds_in_day = 86400;
// The slowest algorithm earns about a thousandth of a dollar per H/s. This leaves room for any currency.
constexpr double highest_price = 1e6;
constexpr double largest_price_change = 100;

// It may be written as a string, as WhatToMine does.
std::optional<double> amount_in(const Json& value) {
  const std::string text(trim(value.scalar()));
  char* end = nullptr;
  const double amount = std::strtod(text.c_str(), &end);
  if (text.empty() || *end != '\0' || !std::isfinite(amount) || amount < 0) return std::nullopt;
  return amount;
}

// Nothing for a time that is malformed, or further ahead than a wrong time zone could explain.
std::optional<WallClock::time_point> time_in(const Json& entry, WallClock::time_point otherwise) {
  if (!entry.find("timestamp")) return otherwise;
  const std::optional<double> seconds = amount_in(entry["timestamp"]);
  if (!seconds || *seconds > Seconds(WallClock::now().time_since_epoch()).count() + seconds_in_day)
    return std::nullopt;
  return WallClock::time_point(std::chrono::duration_cast<WallClock::duration>(Seconds(*seconds)));
}

Price read_own_price(const Json::Member& coin, const std::string& source, WallClock::time_point time) {
  const auto refusal = [&](std::string_view problem) {
    return std::runtime_error(fmt::format("{}: {}", printable(coin.key, 40), problem));
  };
  const std::optional<double> per_day = amount_in(coin.value["per_day"]);
  const double hashrate = amount_in(coin.value["hashrate"]).value_or(0);
  const auto stated_time = time_in(coin.value, time);
  if (!per_day) throw refusal("\"per_day\" must be a number of 0 or more, such as 1.70");
  if (hashrate == 0) throw refusal("\"hashrate\" must be a number of H/s above 0, such as 53500");
  if (!stated_time) throw refusal("\"timestamp\" must be a past time in Unix seconds");
  if (*per_day / hashrate > highest_price)
    throw refusal(fmt::format("{:g} a day for {:g} H/s is absurd", *per_day, hashrate));
  return {*per_day / hashrate, *stated_time, source};
}

PriceSheet read_own_format(const Json& file, const std::string& source, WallClock::time_point time) {
  PriceSheet sheet;
  for (const Json::Member& it : file.members()) {
    const Coin* const coin = find_coin(it.key);
    if (!coin) {
      sheet.unknown.push_back(printable(it.key, 40));
    } else if (!sheet.prices.emplace(coin, read_own_price(it, source, time)).second) {
      throw std::runtime_error(fmt::format("{} is listed twice", coin->ticker));
    }
  }
  if (sheet.prices.empty()) {
    throw std::runtime_error(
        R"(it names no coin that sluice mines; expected, for example, {"XEL": {"per_day": 1.7, "hashrate": 53500}})");
  }
  return sheet;
}

// WhatToMine's QTC can be Qubitcoin, and it calls Quantus by its name. A coin with several algorithms has an
// entry for each.
const Coin* whattomine_coin(const Json& entry, const std::map<std::string, int>& entries_by_tag) {
  const std::string& tag = entry["tag"].scalar();
  const Coin* const coin = tag == "QTC" ? nullptr : find_coin(tag);
  if (!coin || (tag != "QUAI" && entries_by_tag.at(tag) == 1)) return coin;
  return find_algorithm(entry["algorithm"].scalar()) == &coin->algorithm() ? coin : nullptr;
}

// One bad entry among the many coins there must not void the others, so it is skipped.
PriceSheet read_whattomine(const std::vector<Json::Member>& entries, const std::string& source,
                           WallClock::time_point time) {
  std::map<std::string, int> entries_by_tag;
  for (const auto& [name, entry] : entries) ++entries_by_tag[entry["tag"].scalar()];
  PriceSheet sheet{.is_in_bitcoin = true};
  for (const auto& [name, entry] : entries) {
    const Coin* const coin = whattomine_coin(entry, entries_by_tag);
    const auto amount = [&it = entry](std::string_view key) { return amount_in(it[key]).value_or(0); };
    const auto stated_time = time_in(entry, time);
    const bool is_in_bitcoin = entry["exchange_rate_curr"].string().value_or("BTC") == "BTC";
    if (!coin || !stated_time || !is_in_bitcoin || entry["lagging"].boolean().value_or(false)) continue;
    const bool is_bitcoin = coin->ticker == "BTC";  // Its own rate is in dollars.
    const double rate = amount("exchange_rate");
    if (is_bitcoin && rate > 1) sheet.bitcoin = Price{rate, *stated_time, source};
    const double price = amount("block_reward") * seconds_in_day / amount("block_time") / amount("nethash") *
                         (is_bitcoin ? 1 : rate);
    if (std::isnormal(price)) sheet.prices[coin] = {price, *stated_time, source};
  }
  if (sheet.prices.empty() && !sheet.bitcoin)
    throw std::runtime_error("it has no current price for a coin that sluice mines");
  return sheet;
}

void check_price_change(std::string_view ticker, const Price& last, const Price& fresh) {
  const auto [low, high] = std::minmax(last.per_hashrate, fresh.per_hashrate);
  if (last.is_stale() || low == 0 || high / low <= largest_price_change) return;
  throw std::runtime_error(fmt::format(
      "the price of {} has changed {:.3g}-fold at once, which is absurd. If it is right, restart sluice",
      ticker, high / low));
}

}  // namespace

Seconds Price::age(WallClock::time_point now) const {
  return std::max<Seconds>(now - time, {});
}

PriceSheet parse_prices(std::string_view text, const std::string& source, WallClock::time_point time) try {
  if (text.size() > PriceSheet::max_bytes)
    throw std::runtime_error("it is larger than the limit of " + format_size(PriceSheet::max_bytes));
  const Json file = Json::parse(text, Json::Syntax::relaxed, {.max_values = 100'000});
  if (file["coins"].is_object()) return read_whattomine(file["coins"].members(), source, time);
  return file.find("tag") ? read_whattomine({{"", file}}, source, time) : read_own_format(file, source, time);
} catch (const JsonError& error) {
  throw std::runtime_error(
      fmt::format("it is not JSON: line {}: {}", std::ranges::count(error.before(), '\n') + 1, error.what()));
}

void check_price_changes(const PriceSheet& last, const PriceSheet& fresh) {
  if (last.is_in_bitcoin != fresh.is_in_bitcoin) return;
  if (last.bitcoin && fresh.bitcoin) check_price_change("BTC", *last.bitcoin, *fresh.bitcoin);
  for (const auto& [coin, price] : fresh.prices) {
    if (last.prices.contains(coin)) check_price_change(coin->ticker, last.prices.at(coin), price);
  }
}

Prices combine_prices(const std::vector<PriceSheet>& sheets) {
  std::optional<Price> bitcoin;
  for (const PriceSheet& sheet : sheets) {
    if (sheet.bitcoin && (!bitcoin || sheet.bitcoin->time > bitcoin->time)) bitcoin = sheet.bitcoin;
  }
  Prices all;
  for (const PriceSheet& sheet : sheets) {
    if (sheet.is_in_bitcoin && !bitcoin) continue;
    for (auto [coin, price] : sheet.prices) {
      if (sheet.is_in_bitcoin) {
        price.per_hashrate *= bitcoin.value().per_hashrate;
        price.time = std::min(price.time, bitcoin.value().time);
      }
      const bool has_better = all.contains(coin) && price.is_stale() && !all.at(coin).is_stale();
      if (!has_better && price.per_hashrate <= highest_price) all[coin] = price;
    }
  }
  return all;
}

std::string describe_prices(const Prices& prices) {
  std::map<std::string, Seconds> ages;
  for (const auto& [coin, price] : prices) ages[price.source] = std::max(ages[price.source], price.age());
  std::vector<std::string> parts;
  parts.reserve(ages.size());
  for (const auto& [source, age] : ages) {
    parts.push_back(fmt::format("{} ({} old{})", printable(source), format_duration(age),
                                age > Price::lifetime ? ", stale" : ""));
  }
  return join(parts);
}

const Coin* priced_coin(const Coin* named, const Algorithm* algorithm) {
  if (!algorithm) return nullptr;
  const auto fits = [&](const Coin& coin) { return coin.is_mined_with(*algorithm); };
  if (named && fits(*named)) return named;
  return std::ranges::count_if(coins(), fits) == 1 ? &*std::ranges::find_if(coins(), fits) : nullptr;
}

}  // namespace sluice
