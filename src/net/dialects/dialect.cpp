#include "net/dialects/dialect.h"

#include <array>

#include "base/errors.h"
#include "net/dialects/bitcoin.h"
#include "net/dialects/cryptonote.h"
#include "net/dialects/webchain.h"

namespace sluice {

const DialectKind& dialect_for(const PoolSettings& pool) {
  // CryptoNote claims every wallet, so it comes after all that claim some.
  static const std::array table{webchain_dialect(), cryptonote_dialect(), bitcoin_dialect()};

  for (const DialectKind& kind : table) {
    if (pool.algorithm ? kind.name == pool.algorithm->dialect : kind.claims_wallet(pool.user)) return kind;
  }
  throw UsageError("pool " + pool.address.text() + ": sluice has no pool dialect for its algorithm");
}

const Algorithm* likely_algorithm(const PoolSettings& pool) {
  return pool.algorithm ? pool.algorithm : dialect_for(pool).usual_algorithm;
}

}  // namespace sluice
