#include <algorithm>

#include "net/protocols/common/login_demo.h"
#include "net/protocols/cryptonote/cryptonote.h"

namespace sluice {
namespace {

// Random, but with a real blob's length, and the nonce left to the miner.
Bytes random_blob() {
  constexpr std::size_t shortest = 76;
  constexpr std::size_t nonce_position = 39;
  Bytes blob = random_bytes(shortest + random_integer() % 2);
  std::fill_n(blob.begin() + nonce_position, 4, 0);
  return blob;
}

}  // namespace

std::unique_ptr<DemoDialect> make_cryptonote_demo(const Algorithm& algorithm) {
  return std::make_unique<LoginDemo>(algorithm, "demo", random_blob);
}

}  // namespace sluice
