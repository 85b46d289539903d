#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "backend/opencl/driver/device.h"
#include "platform/process.h"

namespace sluice::opencl {

// Lives during a program's build or first run. If the process crashes meanwhile, a marker file tells the next
// start. A stop, a kill or a power cut leaves no marker. If none can be written, the work goes on anyway.
class CrashMarker {
 public:
  // Another thread may have been the one that crashed, so markers expire.
  static constexpr std::chrono::hours lifetime{24};

  // Throws BuildError if this `work` on this device has crashed before. The message leaves out the `details`.
  CrashMarker(const Device& device, const std::string& work, std::string_view details = {});

 private:
  std::optional<CrashNote> note_;
};

}  // namespace sluice::opencl
