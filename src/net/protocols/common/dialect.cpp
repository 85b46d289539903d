#include "net/protocols/common/dialect.h"

#include <array>

#include <fmt/format.h>
#include <algorithm>
#include "base/errors.h"
#include "base/text.h"
#include "net/protocols/bitcoin/miner.h"
#include "net/protocols/cryptonote/miner.h"
#include "net/protocols/ethash/ethash.h"
#include "net/protocols/webchain/miner.h"

namespace sluice {

std::vector<const DialectKind*> dialects_for(const PoolSettings& pool) {
  // CryptoNote claims every wallet, so it comes after all that claim some.
  static const std::array table{webchain_dialect(), cryptonote_dialect(),       bitcoin_dialect(),
                                kawpow_dialect(),   ethereum_stratum_dialect(), eth_proxy_dialect()};
  const std::string_view name =
      pool.algorithm ? pool.algorithm->dialect : std::ranges::find_if(table, [&](const DialectKind& it) {
                                                   return it.claims_wallet(pool.user);
                                                 })->name;
  std::vector<const DialectKind*> kinds;
  std::vector<std::string> keys;
  for (const DialectKind& kind : table) {
    if (kind.name != name) continue;
    keys.emplace_back(kind.key);
    if (!pool.dialect || lower_case(*pool.dialect) == kind.key) kinds.push_back(&kind);
  }
  if (kinds.empty())
    throw UsageError(fmt::format("dialect: for this algorithm the choices are {}", join(keys)));
  return kinds;
}

const DialectKind& dialect_for(const PoolSettings& pool) {
  return *dialects_for(pool).front();
}

const Algorithm* likely_algorithm(const PoolSettings& pool) {
  return pool.algorithm ? pool.algorithm : dialect_for(pool).usual_algorithm;
}

}  // namespace sluice
