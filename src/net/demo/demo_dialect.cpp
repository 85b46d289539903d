#include "net/demo/demo_dialect.h"

#include <array>

#include "base/errors.h"
#include "net/demo/bitcoin.h"
#include "net/demo/cryptonote.h"
#include "net/demo/webchain.h"

namespace sluice {

std::unique_ptr<DemoDialect> make_demo_dialect(const Algorithm& algorithm) {
  struct Row {
    std::string_view name;
    std::unique_ptr<DemoDialect> (*make)(const Algorithm&);
  };
  constexpr std::array table{Row{"webchain", make_webchain_demo}, Row{"cryptonote", make_cryptonote_demo},
                             Row{"bitcoin", make_bitcoin_demo}};

  for (const Row& row : table) {
    if (row.name == algorithm.dialect) return row.make(algorithm);
  }
  throw UsageError("the demo pool cannot serve " + std::string(algorithm.name));
}

}  // namespace sluice
