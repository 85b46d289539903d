#include "config/wallets.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.h"
#include "base/text.h"
#include "config/refusal.h"

namespace sluice::config {
namespace {

constexpr std::size_t longest_account_name = 25;

std::vector<const Coin*> coins_that_fit(std::string_view address, WalletFit fit,
                                        const Algorithm* algorithm = nullptr) {
  std::vector<const Coin*> found;
  for (const Coin& coin : coins()) {
    if ((!algorithm || coin.is_mined_with(*algorithm)) && coin.wallet.fit(address) >= fit)
      found.push_back(&coin);
  }
  return found;
}

std::string tickers_of(const std::vector<const Coin*>& list) {
  std::string tickers;
  for (const Coin* coin : list)
    tickers += fmt::format("{}{}", tickers.empty() ? "" : coin == list.back() ? " or " : ", ", coin->ticker);
  return tickers;
}

bool is_placeholder(std::string_view login) {
  const std::string lower = lower_case(address_in(login));
  return lower.find("wallet") != std::string::npos || lower.find("address") != std::string::npos ||
         lower.starts_with("your");
}

// A shell turns "$WALLET.rig" into ".rig" if the variable is unset, and a file keeps "${WALLET}" as it is.
void refuse_unfilled_variable(const PoolSettings& pool) {
  const std::string_view address = address_in(pool.user);
  const std::string_view after_prefix = address.substr(address.rfind(':') + 1);  // As in "cfx:$WALLET".
  if (pool.user.empty() || (!after_prefix.empty() && after_prefix.find_first_of("<%$!{") != 0)) return;
  throw UsageError(fmt::format(
      "{}: the login {} {}. Put in your wallet address", pool.address.text(), in_quotes(pool.user),
      after_prefix.empty() ? "has no wallet in it, as happens when a variable is unset"
                           : "is a variable or a placeholder that was not filled in"));
}

std::string shortened(std::string_view address) {
  if (address.size() <= longest_account_name) return std::string(address);
  return printable(fmt::format("{}...{}", address.substr(0, 10), address.substr(address.size() - 6)));
}

// Where the worker's name is parted from the wallet or the account, if anywhere.
std::size_t worker_mark_in(std::string_view login) {
  const std::size_t mark = login.find_first_of("./@");
  const bool is_mail = mark != std::string::npos && login[mark] == '@';
  return is_mail ? login.find('/') : mark;
}

std::string introduction(const PoolSettings& pool) {
  const Coin* const coin = likely_coin(pool);
  std::string text = coin ? fmt::format("coin {} ({})", coin->ticker, coin->name) : "coin unnamed";
  if (pool.algorithm) text += fmt::format(", algorithm {}", pool.algorithm->name);
  if (pool.daemon && !looks_like_wallet(pool.user)) return text + ", solo";
  const std::string_view address = address_in(pool.user);
  const std::size_t suffix = worker_mark_in(pool.user);
  const std::string worker = worker_name(pool).value_or("unnamed");
  return fmt::format("{}, wallet {}, worker {}", text,
                     shortened(address.size() > longest_account_name ? address : pool.user.substr(0, suffix)),
                     worker);
}

}  // namespace

const Coin* likely_coin(const PoolSettings& pool) {
  if (pool.coin) return pool.coin;
  const std::string_view address = address_in(pool.user);
  if (!pool.algorithm)
    return default_coin().wallet.fit(address) == WalletFit::other_coin ? nullptr : &default_coin();
  const auto fitting = coins_that_fit(address, WalletFit::mistyped, pool.algorithm);
  return fitting.empty() ? nullptr : fitting.front();
}

std::optional<std::string> worker_name(const PoolSettings& pool) {
  auto named = pool.worker_id ? pool.worker_id : pool.rig_id;
  const std::size_t mark = worker_mark_in(pool.user);
  if (mark == std::string::npos) return named;
  const std::string in_login(split(pool.user.substr(mark + 1), '/').front());
  const bool is_difficulty = named && parse_whole(in_login) >= 1000U;
  const bool is_wallet = in_login.size() > longest_account_name;  // Of a second coin, or a payment ID.
  return in_login.empty() || is_difficulty || is_wallet ? named : in_login;
}

bool looks_like_wallet(std::string_view text) {
  return looks_like_secret_key(text) || !coins_that_fit(address_in(text), WalletFit::valid).empty();
}

void check_login(const PoolSettings& pool) {
  refuse_unfilled_variable(pool);
  const bool is_its_form =
      pool.algorithm && !coins_that_fit(address_in(pool.user), WalletFit::valid, pool.algorithm).empty();
  if (looks_like_secret_key(pool.user) && !is_its_form) {
    const auto alike = coins_that_fit(address_in(pool.user), WalletFit::valid);
    throw UsageError(fmt::format(
        "{}: the wallet looks like a private key or a seed phrase, so it is not sent: whoever has that can "
        "take your coins. Give the public address{}",
        pool.address.text(),
        alike.empty() || pool.algorithm ? ""
                                        : fmt::format(", or if it is one, --coin {}", tickers_of(alike))));
  }
  const auto parts = split(pool.user, ':');
  const bool has_port = parts.size() == 2 && parts[0].find('.') != std::string::npos && parse_whole(parts[1]);
  const bool has_bare_host =
      pool.address.host.find_first_of(".:") == std::string::npos && pool.address.host != "localhost";
  if (pool.user.find("://") != std::string::npos || (has_port && has_bare_host))
    throw UsageError("the wallet looks like a pool's address; the pool goes with -o, the wallet with -u");
}

std::optional<std::string> wallet_warning(const PoolSettings& pool) {
  const std::string_view address = address_in(pool.user);
  const Coin* const coin = likely_coin(pool);
  const WalletFit fit = coin ? coin->wallet.fit(address) : WalletFit::other_coin;
  const auto others = coins_that_fit(address, WalletFit::valid);
  const auto of_algorithm = coins_that_fit(address, WalletFit::other_coin, pool.algorithm);
  if (fit == WalletFit::valid) {
    // Many coins have addresses of one form, so that is weak evidence for the rarer coin of an algorithm.
    if (pool.coin || !pool.algorithm || coin == of_algorithm.front() || others.size() == 1)
      return std::nullopt;
    return fmt::format("the wallet is not a valid {} address. If the pool mines {}, say so with --coin",
                       of_algorithm.front()->ticker, coin->ticker);
  }
  if (is_placeholder(pool.user))
    return fmt::format("the wallet {} looks like a placeholder; put in your own address", shortened(address));
  if (fit == WalletFit::mistyped) {
    return fmt::format(
        "the wallet fails the checksum of a {} address ({}), so a character is wrong or missing",
        coin->ticker, coin->wallet.description);
  }
  if (!pool.algorithm) {
    if (others.empty()) return std::nullopt;
    return fmt::format("no coin is named, but the wallet is a {0} address; add --coin {0}",
                       others.front()->ticker);
  }
  // A node's user is no wallet, and an unnamed coin may be one that sluice does not know.
  if (pool.daemon || of_algorithm.empty() || (!coin && others.empty())) return std::nullopt;
  const Coin& meant = coin ? *coin : *of_algorithm.front();
  return fmt::format("the wallet is not a valid {} address ({}){}. That is right only if the pool takes {}",
                     meant.ticker, meant.wallet.description,
                     others.empty() ? "" : ", but one for " + tickers_of(others),
                     others.empty() ? "account names" : "those");
}

void review_logins(const std::vector<PoolSettings>& pools, Remarks& remarks) {
  for (auto pool = pools.begin(); pool != pools.end(); ++pool) {
    check_login(*pool);
    const std::string name = pool->address.text();
    if (const auto doubt = wallet_warning(*pool)) remarks.warnings.push_back(name + ": " + *doubt);
    if (pool->algorithm && pool->algorithm->is_miniature) {
      remarks.warnings.push_back(
          fmt::format("{}: {} is a small form for tests, and no real pool accepts its shares", name,
                      pool->algorithm->name));
    }
    if (std::any_of(pools.begin(), pool, [&](const PoolSettings& it) { return it.is_in_group_of(*pool); }))
      continue;
    if (!pool->algorithm && likely_coin(*pool)) {
      remarks.notices.push_back(fmt::format(
          "no coin is named, so sluice mines {}. For another coin, add --coin; `sluice coins` lists them",
          default_coin().name));
    }
    const std::string gpus = pool->devices.empty() ? "" : "GPUs " + to_text(pool->devices) + ": ";
    remarks.notices.push_back((pool->dual ? "dual: " : "") + gpus + introduction(*pool));
  }
}

}  // namespace sluice::config
