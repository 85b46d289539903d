#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "config/remarks.h"
#include "crypto/coin.h"
#include "settings/pool.h"

// Whether a pool's login will be paid. Pools also take account names and other coins' addresses, so most
// doubts are only warnings.
namespace sluice::config {

// The address of a coin, or a key.
bool looks_like_wallet(std::string_view text);

// Throws UsageError for a login that must not be sent: an unfilled variable, a private key, or the pool's
// own address.
void check_login(const PoolSettings& pool);

// Why this pool may not pay its login, if there is a reason.
std::optional<std::string> doubt_about_wallet(const PoolSettings& pool);

// Checks each pool, and says what each group of them mines, and for whom.
void review_logins(const std::vector<PoolSettings>& pools, Remarks& remarks);

}  // namespace sluice::config
