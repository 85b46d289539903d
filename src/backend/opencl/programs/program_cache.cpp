#include "backend/opencl/programs/program_cache.h"

#include "platform/files.h"
#include "platform/folders.h"

namespace sluice::opencl {
namespace {

namespace fs = std::filesystem;

// The first line of a file. It covers the key too, so that a renamed file is refused.
std::string header_of(const Hash& key, std::string_view binary) {
  return fmt::format("sluice program 1 {} {}\n", to_hex(key), to_hex(sha256(bytes_of(binary))));
}

}  // namespace

ProgramCache::ProgramCache(std::optional<fs::path> folder, Log log)
    : folder_(std::move(folder)), log_(std::move(log)) {}

ProgramCache::ProgramCache(const DeviceSettings& settings, Log log) : log_(std::move(log)) {
  if (const auto folder = cache_folder(); folder && settings.cache) folder_ = *folder / "kernels";
}

ProgramCache::Entry::Entry(ProgramCache& cache, const Hash& key) : cache_(cache), key_(key) {
  std::unique_lock lock(cache_.mutex_);
  // Not for ever, since the holder's driver may hang.
  cache_.released_.wait_for(lock, std::chrono::minutes(2),
                            [this] { return cache_.held_.insert(key_).second; });
}

ProgramCache::Entry::~Entry() {
  const std::scoped_lock lock(cache_.mutex_);
  cache_.held_.erase(key_);
  cache_.released_.notify_all();
}

fs::path ProgramCache::Entry::path() const {
  return *cache_.folder_ / (to_hex(ByteView(key_).first(16)) + ".bin");
}

std::optional<std::string> ProgramCache::Entry::load() const {
  const auto content = cache_.folder_ ? read_file(path()) : std::nullopt;
  if (!content) return std::nullopt;
  std::string binary = content->substr(content->find('\n') + 1);
  if (!content->starts_with(header_of(key_, binary))) {
    cache_.log_.warning("the cached kernel {} is damaged, and will be built again", path().string());
    return std::nullopt;
  }
  mark_as_used(path());
  return binary;
}

void ProgramCache::Entry::store(std::string_view binary) {
  if (!cache_.folder_ || binary.empty()) return;
  try {
    store_file(path(), header_of(key_, binary).append(binary));
    remove_least_used(*cache_.folder_, R"([0-9a-f]{32}\.bin(\.draft)?)", max_entries);
  } catch (const std::runtime_error& error) {
    if (cache_.warned_.exchange(true)) return;
    cache_.log_.warning("kernels cannot be cached in {} ({}), so each start will build them",
                        cache_.folder_->string(), error.what());
  }
}

}  // namespace sluice::opencl
