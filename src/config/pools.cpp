#include "config/pools.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "base/errors.h"
#include "config/formats.h"
#include "config/lists.h"

namespace sluice::config {
namespace {

constexpr std::string_view ways_to_begin =
    "run \"sluice setup\", or \"sluice --coin COIN -o HOST:PORT -u WALLET\". To try the miner with no pool, "
    "run \"sluice demo\"";

bool names_wallet(const GivenFlag& flag) {
  return flag.key == "--userpass" || flag.key == "--user";
}

// The -a and --coin of one pool, or of all.
template <class Chooser>
void choose_by_flags(const Json& flags, Chooser& chooser) {
  check_agreement(flags["--algo"], flags["--coin"]);
  if (const Json* name = flags.find("--algo")) choose_algorithm(chooser, *name);
  if (const Json* name = flags.find("--coin")) choose_coin(chooser, *name);
}

bool is_dual(const PoolEntry& entry) {
  return entry.settings.dual;
}

[[noreturn]] void refuse_lack_of_main_pool() {
  throw UsageError(
      fmt::format("a dual pool needs a main pool beside it, as in: -o POOL1 -u WALLET1 --coin XEL -o POOL2 "
                  "-u WALLET2 --coin "
                  "QTC --dual; {}",
                  list_of_pairs()));
}

void change_pools_of_file(const CommandLine& line, Draft& draft) {
  Json choice;
  for (const GivenFlag& flag : line.flags) {
    if (flag.value.origin() == "--userpass" && draft.pools.empty())
      refuse(flag.value, "-O takes USER:PASSWORD, not a pool as in xmr-stak; give the pool with -o");
    if (names_algorithm(flag)) choice.add(flag.key, flag.value);
  }
  choose_by_flags(choice, draft.config);
  if (line.has("--dual") && draft.pools.empty()) refuse_lack_of_main_pool();
  // The main coin's wallet must never reach the second coin's pool.
  std::vector<GivenFlag> for_both_coins = line.flags;
  std::erase_if(for_both_coins, [](const GivenFlag& it) {
    constexpr std::array shared{"--worker", "--worker-id", "--rig-id", "--proxy", "--tls"};
    return std::ranges::count(shared, it.key) == 0;
  });
  for (PoolEntry& pool : draft.pools) {
    if (is_dual(pool)) {
      read_flags(pool_table(), for_both_coins, pool);
      continue;
    }
    if (!choice.is_null()) {
      choose_algorithm(pool.settings, draft.config.algorithm);
      if (choice.find("--coin")) pool.settings.coin = nullptr;
      pool.variant.reset();
    }
    read_flags(pool_table(), line.flags, pool);
  }
}

// As in "--coin A -o X --coin B -o Y", which reads as if each coin were that of the next pool.
bool has_each_choice_ahead_of_a_pool(const CommandLine& line) {
  const auto is_choice_of_none = [](const GivenFlag& flag, const GivenFlag& next) {
    return names_algorithm(flag) && !names_algorithm(next) && next.key != "--url";
  };
  const auto rest = std::ranges::find(line.flags, "--url", &GivenFlag::key);
  return std::any_of(line.flags.begin(), rest, names_algorithm) && !names_algorithm(line.flags.back()) &&
         std::adjacent_find(rest, line.flags.end(), is_choice_of_none) == line.flags.end();
}

void refuse_swapped_choices(const CommandLine& line, const std::vector<PoolEntry>& pools,
                            const Config& config) {
  const auto differs = [&](const PoolEntry& entry) {
    const PoolSettings& pool = entry.settings;
    return (pool.algorithm && pool.algorithm != config.algorithm) ||
           (pool.coin && config.coin && pool.coin != config.coin);
  };
  // Without groups, a backup of another coin between two of the first is a sound line.
  const bool is_doubtful =
      line.has("--pool-devices") ? std::ranges::any_of(pools, differs) : differs(pools.front());
  if (is_doubtful && has_each_choice_ahead_of_a_pool(line)) {
    throw UsageError(
        "a --coin or -a between two pools belongs to the one before it; to mine different coins, put each "
        "after its own -o");
  }
}

// Otherwise the last list would win, and the other GPUs would not mine.
void refuse_devices_for_each_pool(const CommandLine& line) {
  const Json* earlier = nullptr;
  bool is_other_pool = false;
  for (const GivenFlag& flag : line.flags) {
    is_other_pool |= earlier && flag.key == "--url";
    if (flag.key != "--devices") continue;
    if (is_other_pool && flag.value.scalar() != earlier->scalar())
      refuse(flag.value,
             "this list is for all pools. To give one pool its own GPUs, put --pool-devices after its -o");
    earlier = &flag.value;
  }
}

// "-u A -o ONE -u B -o TWO" reads as if each wallet were that of the next pool, but B would replace A.
void refuse_flags_ahead_of_their_pools(const CommandLine& line) {
  const auto first = std::ranges::find(line.flags, "--url", &GivenFlag::key);
  const auto second = std::ranges::find(first + 1, line.flags.end(), "--url", &GivenFlag::key);
  const auto repeated = std::find_first_of(first + 1, second, line.flags.begin(), first, set_the_same);
  if (repeated == second) return;
  refuse(repeated->value,
         "it is given both before and after the first -o, so it is unclear which pool each is for. Put each "
         "pool's flags after its own -o, as in: -o POOL1 -u WALLET1 -o POOL2 -u WALLET2");
}

// SLUICE_URL stands for the pools of a file: the main one and its backups, with commas between them.
std::vector<PoolEntry> pools_of_variable(const Json& urls) {
  const std::vector<std::string_view> items = split(urls.scalar(), ',');
  if (items.size() > most_entries) refuse(urls, fmt::format("has more than {} pools", most_entries));
  std::vector<PoolEntry> pools;
  for (const std::string_view item : items) {
    pools.push_back({.url = Url::read(urls.with_text(item)), .origin = urls.origin()});
    if (pools.back().url.address.host.empty()) expected(urls, "HOST:PORT, or several with commas");
  }
  return pools;
}

void replace_pools(const CommandLine& line, Draft& draft) {
  PoolEntry from_variables;
  read_flags(pool_table(), line.variables, from_variables);
  choose_by_flags(Json::object(line.variables), draft.config);
  std::vector<PoolEntry> pools;
  std::vector<Json> choices(1);  // For all pools, and then for each.
  for (const GivenFlag& flag : line.flags) {
    if (names_algorithm(flag)) {
      choices.back().add(flag.key, flag.value);
    } else if (const auto* setting = row_of(pool_table(), flag)) {
      const bool is_url = flag.key == "--url";
      if (pools.empty() || (is_url && !pools.back().url.address.host.empty())) {
        pools.push_back(from_variables);
        choices.emplace_back();
      }
      setting->field.read(pools.back(), flag.value);
      if (is_url && pools.back().url.address.host.empty()) expected(flag.value, "HOST:PORT");
    }
  }
  if (pools.size() == 1 && !is_dual(pools.front())) {
    check_agreement(choices[0]["--algo"], choices[1]["--coin"]);
    check_agreement(choices[1]["--algo"], choices[0]["--coin"]);
  }
  // What the first pool mines says more about its backups than a file does.
  const bool has_main_pool = !std::ranges::all_of(pools, is_dual);
  if (has_main_pool && choices[0].is_null() && !choices[1].is_null()) choose_algorithm(draft.config, nullptr);
  choose_by_flags(choices[0], draft.config);
  for (std::size_t i = 0; i < pools.size(); ++i) choose_by_flags(choices[i + 1], pools[i].settings);
  if (pools.size() > 1) {
    refuse_flags_ahead_of_their_pools(line);
    refuse_swapped_choices(line, pools, draft.config);
    refuse_devices_for_each_pool(line);
  }
  if (!has_main_pool) {  // Then the file's main pools stay.
    std::erase_if(draft.pools, is_dual);
    draft.pools.insert(draft.pools.end(), pools.begin(), pools.end());
    return;
  }
  // An algorithm that every pool names is the algorithm of the whole run.
  const Algorithm* first = pools.front().settings.algorithm;
  const auto names_it = [&](const PoolEntry& pool) { return pool.settings.algorithm == first; };
  if (first && std::ranges::all_of(pools, names_it)) choose_algorithm(draft.config, first);
  draft.pools = std::move(pools);
}

void apply_variant(const Json& value, PoolSettings& pool) {
  std::optional<std::string> variant = lower_case(Name::read(value).value_or("auto"));
  if (variant->starts_with('!')) variant->erase(0, 1);
  if (variant == "auto" || variant == "-1") variant.reset();
  const SeriesMember member = series_member(pool.algorithm, variant);
  pool.auto_variant = member.follows_block_version;
  if (!member.name.empty()) choose_algorithm(pool, value.with_text(member.name));
}

PoolSettings settings_of(const PoolEntry& entry, const Draft& draft) {
  PoolSettings pool = entry.settings;
  pool.address = entry.url.address;
  pool.daemon |= entry.url.is_node;
  pool.node_login = entry.url.node_login;
  pool.extranonce_subscribe |= entry.url.asks_for_extranonces;
  if (!pool.dialect) pool.dialect = entry.url.dialect;
  pool.tls.enabled = pool.tls.is_on() || entry.url.is_tls || entry.asks_for_trust;
  pool.user_agent = draft.user_agent;
  const Coin* const general_coin = draft.config.coin;
  if (!pool.algorithm && !pool.dual) pool.algorithm = draft.config.algorithm;
  if (pool.algorithm && pool.algorithm->dual)
    pool.algorithm = pool.dual ? pool.algorithm->dual : pool.algorithm->main;
  if (entry.variant) apply_variant(*entry.variant, pool);
  if (!pool.coin && !pool.dual && general_coin && general_coin->is_mined_with(*pool.algorithm))
    pool.coin = general_coin;
  if (pool.daemon && pool.socks5)
    throw UsageError(
        fmt::format("{}: a node can only be reached directly, without a proxy", pool.address.text()));
  return pool;
}

// A backup takes what it lacks from the first pool of its group, but never that pool's password.
void inherit(const PoolSettings& first, PoolSettings& backup, Remarks& remarks) {
  const auto tell = [&](std::string_view what) {
    remarks.notices.push_back(
        fmt::format("{} takes {} from {}", backup.address.text(), what, first.address.text()));
  };
  if (!backup.algorithm && first.algorithm) {
    backup.algorithm = first.algorithm;
    backup.coin = first.coin;
    tell(fmt::format("the algorithm {}", first.algorithm->name));
  }
  const bool mines_the_same =
      backup.algorithm == first.algorithm && (!backup.coin || backup.coin == first.coin);
  if (backup.user.empty() && !first.user.empty() && mines_the_same && !backup.daemon && !first.daemon) {
    backup.user = first.user;
    if (!backup.worker_id && !backup.rig_id) {
      backup.worker_id = first.worker_id;
      backup.rig_id = first.rig_id;
    }
    tell("its wallet");
  }
}

[[noreturn]] void refuse_unfilled(const PoolSettings& pool, const std::string& origin, bool opens_group) {
  const std::string_view hint = pool.dual     ? ". A dual pool never takes the main pool's wallet"
                                : opens_group ? ". As a backup, it needs the same devices as its main pool"
                                              : "";
  if (origin.starts_with('$'))
    throw UsageError(
        fmt::format("the pool {} of {} has no wallet: set SLUICE_USER", pool.address.text(), origin));
  if (origin.empty())
    throw UsageError(
        fmt::format("the pool {} has no wallet: give -u WALLET after its -o{}", pool.address.text(), hint));
  if (!pool.address.host.empty())
    throw UsageError(fmt::format("{}.user: fill in your wallet address, or give -u WALLET{}", origin, hint));
  throw NoPoolError(fmt::format("{}.url: fill in the pool's HOST:PORT{}, or {}", origin,
                                pool.user.empty() ? ", and your wallet address as \"user\"" : "",
                                ways_to_begin));
}

// A pair that is named must be mined, and each dual pool needs a main pool whose coin it pairs with.
void settle_pairs(const Draft& draft, std::vector<PoolSettings>& pools) {
  const auto require_dual_pool = [&](const Algorithm* named) {
    if (!named || !named->dual || std::ranges::any_of(pools, &PoolSettings::dual)) return;
    throw UsageError(
        fmt::format("{} is a pair, so it needs a pool for each coin: add -o POOL -u WALLET --dual for {}",
                    named->name, named->dual->name));
  };
  require_dual_pool(draft.config.algorithm);
  for (const PoolEntry& entry : draft.pools) require_dual_pool(entry.settings.algorithm);
  for (PoolSettings& dual : pools) {
    if (!dual.dual) continue;
    const Coin* const second_coin = coin_pairs().front().dual;  // All pairs have the same.
    if (!dual.algorithm || second_coin->is_mined_with(*dual.algorithm)) choose_coin(dual, second_coin);
    const auto is_host = [&](const PoolSettings& it) {
      return find_pair(it.algorithm, dual.algorithm) && !it.dual;
    };
    if (std::ranges::any_of(pools, is_host)) continue;
    const Algorithm* const main = std::ranges::find(pools, false, &PoolSettings::dual)->algorithm;
    throw UsageError(fmt::format("{}: {} cannot be mined beside {}; {}", dual.address.text(),
                                 dual.algorithm->name, main ? main->name : "a main pool that names no coin",
                                 list_of_pairs()));
  }
}

}  // namespace

bool names_algorithm(const GivenFlag& flag) {
  return flag.key == "--algo" || flag.key == "--coin";
}

bool set_the_same(const GivenFlag& one, const GivenFlag& other) {
  const std::string_view key = key_of(pool_table(), one);
  return (!key.empty() && key == key_of(pool_table(), other)) || (names_wallet(one) && names_wallet(other));
}

void read_pool_flags(const CommandLine& line, Draft& draft) {
  if (line.has("--url")) return replace_pools(line, draft);
  CommandLine variables{.flags = line.variables};
  if (const Json* urls = variables.find("--url")) draft.pools = pools_of_variable(*urls);
  std::erase_if(variables.flags, [](const GivenFlag& it) { return it.key == "--url"; });
  change_pools_of_file(variables, draft);
  change_pools_of_file(line, draft);
}

void refuse_one_wallet_for_many_coins(const CommandLine& line, const std::vector<PoolSettings>& pools) {
  const auto wallet = std::ranges::find_if(line.variables, names_wallet);
  if (wallet == line.variables.end()) return;
  std::set<const Algorithm*> algorithms;
  std::set<const Coin*> named_coins;
  for (const PoolSettings& pool : pools) {
    algorithms.insert(pool.algorithm);
    if (pool.coin) named_coins.insert(pool.coin);
  }
  if (algorithms.size() > 1 || named_coins.size() > 1) {
    refuse(wallet->value,
           "one wallet cannot serve pools that mine different coins. Unset it, and give each pool its own "
           "wallet, in config.json or with -u after its -o");
  }
}

std::vector<PoolSettings> usable_pools(const Draft& draft, bool required, Remarks& remarks) {
  if (required && draft.pools.empty())
    throw NoPoolError(fmt::format("no pool is given by -o, SLUICE_URL or a file: {}", ways_to_begin));
  if (required && std::ranges::all_of(draft.pools, is_dual)) refuse_lack_of_main_pool();
  std::vector<PoolSettings> pools;
  for (const PoolEntry& entry : draft.pools) {
    PoolSettings pool = settings_of(entry, draft);
    const auto first = std::ranges::find_if(pools, [&](const auto& it) { return it.is_in_group_of(pool); });
    if (first != pools.end() && !pool.address.host.empty()) {
      inherit(*first, pool, remarks);
      // A --coin at the end of the line is meant for the same wallet's first pool too.
      if (entry.origin.empty() && first->user == pool.user) inherit(pool, *first, remarks);
    }
    // Some nodes pay an address of their own.
    if (!pool.address.host.empty() && (!pool.user.empty() || pool.daemon)) {
      pools.push_back(std::move(pool));
    } else if (required) {
      refuse_unfilled(pool, entry.origin, !pools.empty() && first == pools.end());
    }
  }
  if (required) settle_pairs(draft, pools);
  return pools;
}

}  // namespace sluice::config
