#include "crypto/ethash/light_cache.h"

#include <algorithm>
#include <chrono>
#include "base/stop.h"

namespace sluice::ethash {

LightCache::LightCache(const Epoch& epoch, const std::atomic<bool>& cancelled) : epoch_(epoch) {
  const std::uint32_t count = epoch.cache_nodes;
  const auto hash = [&](ByteView message) {
    if (cancelled.load(std::memory_order_relaxed)) throw Interrupted();
    return keccak512(message);
  };
  nodes_.reserve(count);
  nodes_.push_back(hash(seed_after(epoch.seed_steps)));
  while (nodes_.size() < count) nodes_.push_back(hash(bytes_of_words(nodes_.back())));
  for (int pass = 0; pass < 3; ++pass) {
    for (std::uint32_t i = 0; i < count; ++i) {
      if (i + 2 < count) __builtin_prefetch(&nodes_[nodes_[i + 2][0] % count]);
      Node mixed = nodes_[i == 0 ? count - 1 : i - 1];
      const Node& other = nodes_[nodes_[i][0] % count];
      for (std::size_t word = 0; word < mixed.size(); ++word) mixed[word] ^= other[word];
      nodes_[i] = hash(bytes_of_words(mixed));
    }
  }
}

std::vector<Node> LightCache::dataset_nodes(std::uint32_t first, std::uint32_t count) const {
  std::vector<Node> made(count);
  for (std::uint32_t i = 0; i < count; ++i) {
    made[i] = nodes_[(first + i) % epoch_.cache_nodes];
    made[i][0] ^= first + i;
    made[i] = keccak512(bytes_of_words(made[i]));
  }
  for (std::uint32_t step = 0; step < epoch_.parents; ++step) {
    for (std::uint32_t i = 0; i < count; ++i) {
      const Node parent = nodes_[fnv((first + i) ^ step, made[i][step % 16]) % epoch_.cache_nodes];
      for (std::size_t word = 0; word < parent.size(); ++word)
        made[i][word] = fnv(made[i][word], parent[word]);
    }
  }
  for (Node& node : made) node = keccak512(bytes_of_words(node));
  return made;
}

LightCaches::Entry::Entry(const Epoch& of)
    : epoch(of), cache(std::async(std::launch::async, [this]() -> Pointer {
        return std::make_shared<LightCache>(epoch, cancelled);
      })) {}

LightCaches::Pointer LightCaches::get(const Epoch& epoch, const std::function<void()>& check_in) {
  const std::shared_ptr<Entry> entry = find_or_start(epoch);
  const std::shared_future<Pointer> cache = entry->cache;
  while (cache.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) check_in();
  return cache.get();
}

std::shared_ptr<LightCaches::Entry> LightCaches::find_or_start(const Epoch& epoch) {
  constexpr std::size_t kept = 3;  // The current, the next, and the one before for late shares.
  const std::scoped_lock lock(mutex_);
  const auto known = std::ranges::find_if(entries_, [&](const auto& entry) { return entry->epoch == epoch; });
  auto entry = known == entries_.end() ? std::make_shared<Entry>(epoch) : *known;
  std::erase(entries_, entry);
  entries_.push_front(entry);
  if (entries_.size() > kept) entries_.pop_back();
  return entry;
}

}  // namespace sluice::ethash
