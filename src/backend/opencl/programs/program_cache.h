#pragma once

#include <atomic>
#include <filesystem>
#include <mutex>
#include <optional>
#include <set>
#include <string>

#include "base/bytes.h"
#include "base/log.h"
#include "platform/condition.h"
#include "settings/gpu.h"

namespace sluice::opencl {

// Compiled programs on disk, one checksummed file for each key. No failure here stops mining.
class ProgramCache {
 public:
  static constexpr std::size_t max_entries = 256;

  // While an entry lives, no other thread holds its key, so identical GPUs wait for one build.
  class Entry {
   public:
    Entry(ProgramCache& cache, const Hash& key);
    ~Entry();
    Entry(const Entry&) = delete;
    Entry& operator=(const Entry&) = delete;

    std::optional<std::string> load() const;
    void store(std::string_view binary);

   private:
    std::filesystem::path path() const;

    ProgramCache& cache_;
    Hash key_;
  };

  // Without a folder, nothing is kept.
  ProgramCache(std::optional<std::filesystem::path> folder, Log log);

  // In the user's cache folder, unless the settings turn it off.
  ProgramCache(const DeviceSettings& settings, Log log);

  bool keeps_programs() const { return folder_.has_value(); }

 private:
  std::optional<std::filesystem::path> folder_;
  Log log_;
  std::atomic<bool> warned_{false};
  std::mutex mutex_;
  Condition released_;
  std::set<Hash> held_;
};

}  // namespace sluice::opencl
