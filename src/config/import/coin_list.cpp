#include "config/import/coin_list.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "config/formats.h"

namespace sluice::config {
namespace {

// Checks the names here, where an error can still name the flag that the user typed.
Words words_that_name(const CoinList::Entry& entry, Remarks& remarks) {
  Words words;
  const auto add = [&](const std::string& flag, const Json& value, auto read) {
    if (!read(value)) throw UsageError(value.origin() + " is empty; give it a value, or leave it out");
    words.push_back(flag + '=' + value.scalar());
  };
  if (!entry.algorithm.is_null()) add("--algo", entry.algorithm, AlgorithmName::read);
  if (entry.coin.is_null()) return words;
  // Other miners know coins that sluice does not, and there the algorithm says enough.
  if (words.empty() || find_coin(entry.coin.scalar())) {
    add("--coin", entry.coin, CoinName::read);
  } else {
    remarks.idle.push_back(entry.coin.origin());
  }
  return words;
}

Words with_gpus(Words words, const std::vector<DeviceRef>& gpus) {
  if (!gpus.empty()) words.push_back("--pool-devices=" + to_text(gpus));
  return words;
}

bool is_every_gpu(const std::vector<Json>& gpus) {
  return !gpus.empty() && gpus.front().scalar() == "all";
}

}  // namespace

void PoolList::add(const std::string& flag, Value value, bool is_in_list) {
  if (flag == "--url") {
    list_start_ = urls_.size() - value.position;
    return urls_.push_back(std::move(value));
  }
  // After "--pool A,B", a single password is the main pool's.
  value.urls_before = is_in_list || flag == "--pass" ? list_start_ + value.position + 1 : urls_.size();
  values_[flag].push_back(std::move(value));
}

void PoolList::borrow_from(const PoolList& other) {
  for (const auto& [flag, values] : other.values_) {
    if (!is_one_of(flag, "--worker --proxy --no-tls-verify") || values_.contains(flag)) continue;
    if (values.front().is_imported) add(flag, values.front());
  }
}

const Json* PoolList::any_value() const {
  if (has_url()) return &urls_.front().typed;
  return values_.empty() ? nullptr : &values_.begin()->second.front().typed;
}

void PoolList::append_to(Words& words, const Words& with_each) const {
  const std::size_t count = std::max<std::size_t>(urls_.size(), 1);
  const auto append = [&](const Words& more) { words.insert(words.end(), more.begin(), more.end()); };
  for (std::size_t pool = 0; pool < count; ++pool) {
    if (has_url()) {
      append(urls_[pool].words);
      append(with_each);
    }
    for (const auto& [flag, values] : values_) {
      for (std::size_t i = 0; i < values.size(); ++i) {
        const auto owner = values.size() == count ? i : std::max<std::size_t>(values[i].urls_before, 1) - 1;
        if (owner >= count) refuse(values[i].typed, "has more values than there are pools");
        if (owner == pool || is_shared(flag, values, pool)) append(values[i].words);
      }
    }
  }
}

// A value that is given once serves every pool, unless it plainly belongs to one.
bool PoolList::is_shared(const std::string& flag, const std::vector<Value>& values, std::size_t pool) const {
  if (values.size() != 1 || !values[0].is_imported) return false;
  if (!urls_[pool].is_imported && urls_.back().is_imported) return false;  // Added by sluice's --url.
  if (flag == "--pass") return values_.contains("--user") && values_.at("--user").size() == 1;
  const bool stands_between = values[0].urls_before > 0 && values[0].urls_before < urls_.size();
  return !stands_between || !is_one_of(flag, "--tls --dialect");
}

void CoinList::name(std::size_t coin, const GivenFlag& flag) {
  const auto names = split(flag.value.scalar(), '+');
  if (coin + names.size() > entries_.size())
    refuse(flag.value, "a GPU mines two coins at most; " + list_of_pairs());
  for (const std::string_view name : names) {
    // This comes before the second coin's pool is read, whose URL may be as foreign as the algorithm.
    if (coin > 0 && flag.key == "--algo" && !find_algorithm(name) && !find_coin(name))
      refuse(flag.value, "sluice cannot mine " + in_quotes(name) + " as a second coin; " + list_of_pairs());
    Entry& entry = entries_.at(coin++);
    Json& known = flag.key == "--algo" ? entry.algorithm : entry.coin;
    if (!known.is_null() && lower_case(known.scalar()) != lower_case(name))
      refuse(flag.value, "it is given twice. For dual mining, " + list_of_pairs());
    known = flag.value.with_text(name);
  }
}

void CoinList::set_mode(const Json& gpu, std::optional<std::size_t> only_coin) {
  if (only_coin) entries_.at(*only_coin).gpus_alone.push_back(gpu);
  has_mode_for_both_ |= !only_coin;
}

void CoinList::append_to(Words& words, ImportedSettings& to) {
  auto& [first, second] = entries_;
  const Json* const stray = second.pools.any_value();
  if (stray && second.name().is_null())
    refuse(*stray, "this is for a second coin, but no second algorithm is named; " + list_of_pairs());
  if (!second.name().is_null()) {
    if (stray && !second.pools.has_url()) refuse(*stray, "this is for the second coin, which has no pool");
    second.pools.borrow_from(first.pools);
    if (is_every_gpu(second.gpus_alone)) {
      std::swap(first, second);
    } else if (!is_every_gpu(first.gpus_alone)) {
      return append_two(words, to);
    }
    to.remarks.notices.push_back(first.gpus_alone.front().origin() +
                                 " gives every GPU the same one of the two coins");
  }
  std::ranges::copy(words_that_name(first, to.remarks), std::back_inserter(words));
  first.pools.append_to(words);
}

bool CoinList::shares_a_gpu() const {
  const auto& [first, second] = entries_;
  if (!first.gpus_alone.empty() || !second.gpus_alone.empty()) return has_mode_for_both_;
  return first.gpus.empty() || second.gpus.empty() ||
         std::ranges::find_first_of(first.gpus, second.gpus) != first.gpus.end();
}

void CoinList::append_two(Words& words, ImportedSettings& to) {
  auto& [first, second] = entries_;
  const bool is_dual = shares_a_gpu();
  if (!first.gpus.empty()) {
    std::vector<DeviceRef> all = first.gpus;
    all.insert(all.end(), second.gpus.begin(), second.gpus.end());
    words.push_back("--devices=" + to_text(all));
    if (second.gpus.empty() || second.gpus == first.gpus) first.gpus = second.gpus = {};
  }
  // Without a name, the first coin is that of the config file.
  if (is_dual && !first.name().is_null()) {
    const Algorithm* const pair =
        PairName::read(second.name().with_text(first.name().scalar() + '+' + second.name().scalar()));
    if (!second.pools.has_url()) {
      words.push_back("--algo=" + std::string(pair->name));
      return first.pools.append_to(words);
    }
    if (AlgorithmName::read(first.name()) != pair->main) std::swap(first, second);
  }
  if (!second.pools.has_url()) refuse(second.name(), "the second coin has no pool");
  if (const Json* stray = first.pools.any_value(); stray && !first.pools.has_url())
    refuse(*stray, "this is for the first coin, which has no pool on this command line");

  const Words first_name = words_that_name(first, to.remarks),
              second_name = words_that_name(second, to.remarks);
  if (!first.pools.has_url()) words.insert(words.end(), first_name.begin(), first_name.end());
  first.pools.append_to(words, with_gpus(first_name, first.gpus));
  if (!second.gpus_alone.empty())
    second.pools.append_to(words, with_gpus(second_name, DeviceList::read(Json::array(second.gpus_alone))));
  Words of_second = with_gpus(second_name, second.gpus);
  if (is_dual) {
    of_second.emplace_back("--dual");
    for (const Json& gpu : first.gpus_alone) to.gpus.push_back(gpu_entry(gpu, {}).set("dual_intensity", 0));
  }
  if (is_dual || !second.gpus.empty()) second.pools.append_to(words, of_second);
}

}  // namespace sluice::config
