#pragma once

#include "config/formats.h"

// What to mine is said by an algorithm, a coin, or both. A Chooser has members of those two names.
namespace sluice::config {

// Refuses an algorithm that is not the coin's. Either may be null.
void check_agreement(const Json& algorithm, const Json& coin);

template <class Chooser>
void choose_algorithm(Chooser& chooser, const Algorithm* algorithm) {
  chooser.algorithm = algorithm;
  if (chooser.coin && !(algorithm && chooser.coin->is_mined_with(*algorithm))) chooser.coin = nullptr;
}

template <class Chooser>
void choose_coin(Chooser& chooser, const Coin* coin) {
  if (!coin) return;
  chooser.coin = coin;
  if (!chooser.algorithm || !coin->is_mined_with(*chooser.algorithm)) chooser.algorithm = &coin->algorithm();
}

// "-a RVN" names the coin too.
template <class Chooser>
void choose_algorithm(Chooser& chooser, const Json& name) {
  choose_algorithm(chooser, AlgorithmName::read(name));
  if (!chooser.coin) choose_coin(chooser, find_coin(name.scalar()));
}

}  // namespace sluice::config
