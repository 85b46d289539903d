#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "config/refusal.h"
#include "crypto/coin.h"
#include "settings/pool.h"

// Whether a pool's login will be paid. Pools also take account names and other coins' addresses, so most
// doubts are only warnings.
namespace sluice::config {

// The coin that the user named, or else the one whose wallets look like the login. Null if there is none.
const Coin* likely_coin(const PoolSettings& pool);

// The rig's name as the pool sees it: from the login, or else from the settings.
std::optional<std::string> worker_name(const PoolSettings& pool);

// Whether the text is some coin's address, or a private key.
bool looks_like_wallet(std::string_view text);

// Throws UsageError for a login that must not be sent: an unfilled variable, a private key, or the pool's
// own address.
void check_login(const PoolSettings& pool);

// A warning if the pool might not pay this login, such as for a mistyped address.
std::optional<std::string> wallet_warning(const PoolSettings& pool);

// Checks the login of each pool, and adds a notice with the coin, wallet and worker of each group.
void review_logins(const std::vector<PoolSettings>& pools, Remarks& remarks);

}  // namespace sluice::config
