#pragma once

#include <functional>

#include "app/mining/miner.h"
#include "base/json.h"

namespace sluice {

// A call of /json_rpc, checked against the miner's state.
struct RpcCall {
  Json reply;
  std::function<void(Miner&)> action;  // For the loop's thread. Empty if the call is refused.
  bool stops = false;
};

RpcCall read_call(const Json& request, const Snapshot& now);

}  // namespace sluice
