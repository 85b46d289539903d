#include "crypto/dataset/light_cache.h"

#include <bit>
#include <fstream>
#include <string>
#include <system_error>

#include "base/stop.h"
#include "crypto/words.h"
#include "platform/folders.h"

namespace sluice::ethash {

LightCache::LightCache(const Epoch& epoch, const std::optional<std::filesystem::path>& folder,
                       const std::atomic<bool>& cancelled)
    : epoch_(epoch), nodes_(epoch.cache_nodes + 1) {
  const std::string name = to_hex(ByteView(epoch.seed).first(8)) + '-' + std::to_string(epoch.cache_nodes);
  is_on_disk_ = folder && load(*folder / name);
  if (is_on_disk_) return;
  compute(cancelled);
  is_on_disk_ = folder && store(*folder / name);
}

// It covers the seed too, so that a renamed file is refused.
Node LightCache::seal() const {
  return std::bit_cast<Node>(std::array{epoch_.seed, sha256(bytes_in(nodes()))});
}

bool LightCache::load(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  stream.read(reinterpret_cast<char*>(nodes_.data()), file_size());
  if (!stream || nodes_.back() != seal()) return false;
  mark_as_used(file);
  return true;
}

// In place, as the seal tells a torn file. If it fails, the next start only takes longer.
bool LightCache::store(const std::filesystem::path& file) {
  nodes_.back() = seal();
  std::error_code ignored;
  std::filesystem::create_directories(file.parent_path(), ignored);
  remove_least_used(file.parent_path(), "[0-9a-f]{16}-[0-9]+", files_kept - 1);
  std::ofstream stream(file, std::ios::binary);
  stream.write(reinterpret_cast<const char*>(nodes_.data()), file_size());
  stream.close();
  if (!stream) std::filesystem::remove(file, ignored);
  return stream.good();
}

void LightCache::compute(const std::atomic<bool>& cancelled) {
  const std::uint32_t count = epoch_.cache_nodes;
  const auto hash = [&](ByteView message) {
    if (cancelled.load(std::memory_order_relaxed)) throw Interrupted();
    return keccak512(message);
  };
  nodes_[0] = hash(epoch_.seed);
  for (std::uint32_t i = 1; i < count; ++i) nodes_[i] = hash(bytes_in(nodes_[i - 1]));
  for (int pass = 0; pass < 3; ++pass) {
    for (std::uint32_t i = 0; i < count; ++i) {
      if (i + 2 < count) __builtin_prefetch(&nodes_[nodes_[i + 2][0] % count]);
      Node mixed = nodes_[i == 0 ? count - 1 : i - 1];
      const Node& other = nodes_[nodes_[i][0] % count];
      for (std::size_t word = 0; word < mixed.size(); ++word) mixed[word] ^= other[word];
      nodes_[i] = hash(bytes_in(mixed));
    }
  }
}

std::vector<Node> LightCache::dag_nodes(std::uint32_t first, std::uint32_t count) const {
  std::vector<Node> made(count);
  for (std::uint32_t i = 0; i < count; ++i) {
    made[i] = nodes_[(first + i) % epoch_.cache_nodes];
    made[i][0] ^= first + i;
    made[i] = keccak512(bytes_in(made[i]));
  }
  for (std::uint32_t step = 0; step < epoch_.parents; ++step) {
    for (std::uint32_t i = 0; i < count; ++i) {
      const Node parent = nodes_[fnv((first + i) ^ step, made[i][step % 16]) % epoch_.cache_nodes];
      for (std::size_t word = 0; word < parent.size(); ++word)
        made[i][word] = fnv(made[i][word], parent[word]);
    }
  }
  for (Node& node : made) node = keccak512(bytes_in(node));
  return made;
}

PendingCache::PendingCache(const Epoch& epoch, const std::optional<std::filesystem::path>& folder)
    : epoch_(epoch), cache_(std::async(std::launch::async, [this, folder] {
        return LightCache(epoch_, folder, cancelled_);
      })) {}

bool PendingCache::is_on_disk() const try {
  return has_ended() && wait().is_on_disk();
} catch (const std::exception&) {
  return false;  // Whoever waits for it hears why.
}

LightCaches::Pointer LightCaches::order(const Epoch& epoch) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(held_, [](const auto& it) { return it.expired(); });
  for (const auto& it : held_) {
    if (Pointer cache = it.lock(); cache && cache->epoch() == epoch) return cache;
  }
  Pointer cache = std::make_shared<PendingCache>(epoch, folder_);
  held_.push_back(cache);
  return cache;
}

const LightCache& DagHasher::cache_of(const Epoch& epoch) {
  if (held_ && held_->epoch() != epoch) held_.reset();
  if (!held_) held_ = caches_->order(epoch);
  return held_->wait();
}

}  // namespace sluice::ethash
