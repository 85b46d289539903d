#include <algorithm>

#include "net/protocols/common/login_demo.h"
#include "net/protocols/webchain/webchain.h"

namespace sluice {
namespace {

// Random, but with the length, the start and the end of a block header in RLP.
Bytes random_header() {
  constexpr std::size_t shortest = 463;
  constexpr std::size_t longest = 535;
  Bytes header = random_bytes(shortest + random_integer() % (longest - shortest + 1));
  header[0] = 0xf9;
  store_integer(std::span(header).subspan(1, 2), header.size() - 3, ByteOrder::big);
  std::ranges::copy(Bytes{0x88, 0, 0, 0, 0, 0, 0, 0, 0}, header.end() - 9);
  return header;
}

}  // namespace

std::unique_ptr<DemoDialect> make_webchain_demo(const Algorithm& algorithm) {
  return std::make_unique<LoginDemo>(algorithm, "0x12ab12ab12ab12ab12ab12ab12ab12ab12ab12ab", random_header);
}

}  // namespace sluice
