#pragma once

#include <future>
#include <vector>
#include "app/api/api.h"
#include "app/mining/miner.h"
#include "platform/files.h"

namespace sluice {

// Reads the config files again when they change. Settings that are wrong are reported, and the old ones stay.
class Reloader {
 public:
  Reloader(const App& app, Loop& loop, Miner& miner, Api& api);

 private:
  using Stamps = std::vector<FileStamp>;
  struct Checked {
    Invocation invocation;
    Layout layout;
  };

  Stamps stamps() const;
  void poll();
  Checked check(const DeviceSettings& old, Inventory inventory) const;
  void apply(Checked checked);

  const App& app_;
  Miner& miner_;
  Api& api_;
  Stamps loaded_;
  Stamps seen_;
  std::future<Checked> checking_;  // Off the loop, since it asks the drivers.
  Timer timer_;
};

}  // namespace sluice
