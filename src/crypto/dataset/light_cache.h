#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <future>
#include <ios>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "base/clock.h"
#include "crypto/algorithm.h"
#include "crypto/dataset/epoch.h"

namespace sluice::ethash {

// What any node of an epoch's DAG can be computed from.
class LightCache {
 public:
  static constexpr std::size_t files_kept = 6;

  // Reads it from the folder, or else makes it, which takes seconds. Throws Interrupted once `cancelled`.
  LightCache(const Epoch& epoch, const std::optional<std::filesystem::path>& folder,
             const std::atomic<bool>& cancelled);

  const Epoch& epoch() const { return epoch_; }
  bool is_on_disk() const { return is_on_disk_; }
  std::span<const Node> nodes() const { return std::span(nodes_).first(epoch_.cache_nodes); }
  // So many nodes of the DAG in a row: together, since each mostly waits for memory.
  std::vector<Node> dag_nodes(std::uint32_t first, std::uint32_t count) const;

 private:
  void compute(const std::atomic<bool>& cancelled);
  Node seal() const;
  std::streamsize file_size() const {
    return static_cast<std::streamsize>(epoch_.cache_bytes() + sizeof(Node));
  }
  bool load(const std::filesystem::path& file);
  bool store(const std::filesystem::path& file);

  Epoch epoch_;
  std::vector<Node> nodes_;  // And then their seal, as in the file.
  bool is_on_disk_ = false;
};

// A light cache that a thread of its own is making, or has made.
class PendingCache {
 public:
  PendingCache(const Epoch& epoch, const std::optional<std::filesystem::path>& folder);
  ~PendingCache() { cancelled_ = true; }
  PendingCache(const PendingCache&) = delete;
  PendingCache& operator=(const PendingCache&) = delete;

  const Epoch& epoch() const { return epoch_; }
  // Whether `wait` would return at once.
  bool has_ended() const { return sluice::has_ended(std::shared_future(cache_)); }
  // Each thread needs its own copy of the future.
  const LightCache& wait() const { return std::shared_future(cache_).get(); }
  // Whether it is made, and a later order would only have to read it.
  bool is_on_disk() const;

 private:
  Epoch epoch_;
  std::atomic<bool> cancelled_{false};
  std::shared_future<LightCache> cache_;  // Last, since its end waits for the thread.
};

// Lets all GPUs and hashers share one light cache of an epoch, which lasts for as long as one holds it.
class LightCaches {
 public:
  using Pointer = std::shared_ptr<const PendingCache>;

  // Without a folder, none is kept on disk.
  explicit LightCaches(std::optional<std::filesystem::path> folder = {}) : folder_(std::move(folder)) {}

  Pointer order(const Epoch& epoch);

 private:
  std::optional<std::filesystem::path> folder_;
  std::mutex mutex_;
  std::vector<std::weak_ptr<const PendingCache>> held_;
};

// A hasher that computes the few nodes of a DAG that it meets.
class DagHasher : public Hasher {
 public:
  void share_caches(const std::shared_ptr<LightCaches>& caches) final { caches_ = caches; }

 protected:
  // It lasts until the next call.
  const LightCache& cache_of(const Epoch& epoch);

 private:
  std::shared_ptr<LightCaches> caches_ = std::make_shared<LightCaches>();
  LightCaches::Pointer held_;
};

}  // namespace sluice::ethash
