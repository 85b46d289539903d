#include "net/dialects/dialect.h"

#include <fmt/core.h>

#include <array>

#include "base/errors.h"
#include "net/dialects/webchain.h"

namespace sluice {

const DialectKind& dialect_for(const PoolSettings& pool) {
  static const std::array table{webchain_dialect()};

  for (const DialectKind& kind : table) {
    if (pool.algorithm ? kind.name == pool.algorithm->dialect : kind.claims_wallet(pool.user)) return kind;
  }
  throw UsageError(fmt::format(
      "pool {}: the wallet (-u, or \"user\") does not tell which coin to mine. Name the algorithm with -a, "
      "such as -a {}. A Webchain or MintMe wallet is 0x and 40 hex digits",
      pool.address.text(), default_algorithm().name));
}

}  // namespace sluice
