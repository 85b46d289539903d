#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <string>
#include "base/stop.h"
#include "platform/files.h"

namespace sluice::opencl {

// A file that exists while a build runs. If the build takes the process with it, the file stays and tells
// the next start. Where it cannot be written, builds go on without.
class CrashMarker {
 public:
  // A kill or a power cut leaves a marker too, so none counts for ever.
  static constexpr std::chrono::hours lifetime{24};

  // Throws BuildError if a build of this description died before.
  CrashMarker(const std::string& description, const Stop& stop);
  ~CrashMarker() { remove(); }
  CrashMarker(const CrashMarker&) = delete;
  CrashMarker& operator=(const CrashMarker&) = delete;

 private:
  void remove() const;

  std::filesystem::path path_;
  std::unique_ptr<File> lock_;  // Tells a second miner that the build is alive.
  Stop::Watch watch_;           // A stop may end the process in mid-build, and is no crash.
};

}  // namespace sluice::opencl
