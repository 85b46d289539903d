#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <functional>
#include <future>
#include <memory>
#include <mutex>
#include <vector>
#include "crypto/ethash/epoch.h"

namespace sluice::ethash {

// What any node of an epoch's dataset can be computed from.
class LightCache {
 public:
  // It takes seconds. Throws Interrupted once `cancelled` is set.
  LightCache(const Epoch& epoch, const std::atomic<bool>& cancelled);

  const Epoch& epoch() const { return epoch_; }
  const std::vector<Node>& nodes() const { return nodes_; }
  // So many nodes of the dataset in a row: together, since each mostly waits for memory.
  std::vector<Node> dataset_nodes(std::uint32_t first, std::uint32_t count) const;

 private:
  Epoch epoch_;
  std::vector<Node> nodes_;
};

// Makes each light cache once, on a thread of its own, for all GPUs and the verifier, and keeps the last few.
class LightCaches {
 public:
  using Pointer = std::shared_ptr<const LightCache>;

  void start(const Epoch& epoch) { find_or_start(epoch); }
  // While it waits it calls `check_in`, which may throw.
  Pointer get(
      const Epoch& epoch, const std::function<void()>& check_in = [] {});

 private:
  struct Entry {
    explicit Entry(const Epoch& of);
    ~Entry() { cancelled = true; }

    Epoch epoch;
    std::atomic<bool> cancelled{false};
    std::shared_future<Pointer> cache;  // Its end waits for the thread.
  };

  std::shared_ptr<Entry> find_or_start(const Epoch& epoch);

  std::mutex mutex_;
  std::deque<std::shared_ptr<Entry>> entries_;  // The latest used first.
};

}  // namespace sluice::ethash
