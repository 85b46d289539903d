#include "config/choice.h"

#include <fmt/format.h>

namespace sluice::config {

void check_agreement(const Json& algorithm, const Json& coin) {
  if (algorithm.is_null() || coin.is_null()) return;
  const Algorithm* const named = AlgorithmName::read(algorithm);
  const Coin* const wanted = CoinName::read(coin);
  if (!named || !wanted || wanted->is_mined_with(*named)) return;
  refuse(algorithm, fmt::format("the coin {} is mined with {}, not {}; give only one of them", wanted->ticker,
                                wanted->algorithm_name, named->name));
}

}  // namespace sluice::config
