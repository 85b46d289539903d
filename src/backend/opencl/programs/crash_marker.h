#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "backend/opencl/driver/device.h"
#include "platform/process.h"

namespace sluice::opencl {

// It lives during a program's build or first run. If that takes the process with it, a file tells the next
// start. A stop, a kill or a power cut leaves none. Where none can be written, work goes on without.
class CrashMarker {
 public:
  // Another thread may have been the one that crashed, so none counts for ever.
  static constexpr std::chrono::hours lifetime{24};

  // Throws BuildError if this `work` on this device has crashed before. The message leaves out the `details`.
  CrashMarker(const Device& device, const std::string& work, std::string_view details = {});

 private:
  std::optional<CrashNote> note_;
};

}  // namespace sluice::opencl
