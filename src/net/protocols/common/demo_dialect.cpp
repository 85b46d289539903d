#include "net/protocols/common/demo_dialect.h"

#include <array>

#include "base/errors.h"
#include "net/protocols/bitcoin/demo.h"
#include "net/protocols/cryptonote/demo.h"
#include "net/protocols/ethash/demo.h"
#include "net/protocols/webchain/demo.h"

namespace sluice {

std::unique_ptr<DemoDialect> make_demo_dialect(const Algorithm& algorithm, std::string_view key) {
  struct Row {
    std::string_view name;
    std::unique_ptr<DemoDialect> (*make)(const Algorithm&);
  };
  constexpr std::array table{Row{"webchain", make_webchain_demo},
                             Row{"cryptonote", make_cryptonote_demo},
                             Row{"bitcoin", make_bitcoin_demo},
                             Row{"kawpow", make_kawpow_demo},
                             Row{"ethereum-stratum", make_ethereum_stratum_demo},
                             Row{"eth-proxy", make_eth_proxy_demo}};

  for (const Row& row : table) {
    if (row.name == key) return row.make(algorithm);
  }
  throw UsageError("the demo pool cannot serve " + std::string(algorithm.name));
}

}  // namespace sluice
