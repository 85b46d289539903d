// The policy of profit switching: what one GPU is to mine, and whether it pauses. It reads no clock.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "app/stats/earnings.h"
#include "settings/profit.h"

namespace sluice {

// A coin or a pair, as one GPU sees it.
struct CoinCandidate {
  enum class State {
    ready,
    connecting,   // It has no job, but may have one in a moment.
    unavailable,  // Its pools are down, or the GPU cannot do its work.
  };

  State state = State::ready;
  bool has_price = false;            // One that is not stale.
  std::optional<Earnings> earnings;  // Set if it has such a price, and has been measured.
  std::uint64_t dag_bytes = 0;
};

struct SwitchState {
  std::size_t current = 0;  // Among the candidates.
  Seconds time_on_current{};
  // The current one was not chosen for its profit: it is the first in the settings, or was to be measured.
  bool is_provisional = true;
};

struct SwitchDecision {
  enum class Reason {
    wait,      // There is too little to go by.
    keep,      // Nothing else pays clearly more.
    measure,   // The choice has a price, but no hashrate yet.
    profit,    // The choice pays more.
    failover,  // The current one cannot be mined.
  };

  std::size_t choice = 0;
  Reason reason = Reason::wait;
  bool pauses = false;  // Even the best earns less than `min-profit`.

  bool operator==(const SwitchDecision&) const = default;
};

SwitchDecision decide_switch(const std::vector<CoinCandidate>& candidates, const SwitchState& state,
                             const ProfitSettings& settings);

}  // namespace sluice
