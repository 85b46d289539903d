#include "backend/opencl/driver/advice.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <unistd.h>
#include <cstdlib>
#include <filesystem>
#include "base/system.h"
#include "base/text.h"

namespace sluice::opencl {
namespace {

namespace fs = std::filesystem;

// The ICD loader passes over a driver that does not load, without a word.
void add_broken_drivers(std::vector<std::string>& steps) {
  const char* const chosen = std::getenv("OCL_ICD_VENDORS");
  const char* const prefix = is_android() ? std::getenv("PREFIX") : nullptr;
  if (chosen)
    steps.push_back(fmt::format("OCL_ICD_VENDORS limits the drivers to {}; try without it.", chosen));
  for (const fs::path& file :
       list_folder(chosen ? chosen : std::string(prefix ? prefix : "") + "/etc/OpenCL/vendors")) {
    const std::string library(trim(read_file(file).value_or("")));
    if (file.extension() != ".icd" || dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL)) continue;
    const char* const reason = dlerror();
    steps.push_back(fmt::format("Reinstall the driver of {}, which does not load: {}", file.string(),
                                reason ? reason : library));
  }
}

void add_denied_devices(std::vector<std::string>& steps) {
  for (const char* name : {"/dev/kfd", "/dev/dri/renderD128", "/dev/nvidiactl", "/dev/mali0"}) {
    const fs::path path = system_path(name);
    if (access(path.c_str(), F_OK) == 0 && access(path.c_str(), R_OK | W_OK) != 0) {
      steps.push_back(
          fmt::format("You may not open {}: join the groups render and video, and log in again.", name));
    }
  }
}

}  // namespace

std::string describe(const std::vector<LoadAttempt>& attempts) {
  std::vector<std::string> lines;
  std::vector<std::string> absent;
  for (const LoadAttempt& attempt : attempts) {
    if (attempt.failure == "not there") {
      if (!attempt.library.ends_with(')')) absent.push_back(attempt.library);
      continue;
    }
    lines.push_back(
        fmt::format("  {}: {}", attempt.library, attempt.devices.empty() ? attempt.failure : "it has"));
    for (const Device& device : attempt.devices) {
      const std::string remark = !device.unusable.empty() ? "; cannot mine: " + device.unusable
                                 : device.is_gpu          ? ""
                                                          : "; no GPU";
      lines.push_back("    " + device.summary() + remark);
    }
  }
  if (!absent.empty()) lines.push_back("  not there: " + join(absent));
  for (std::string& line : lines) line = printable(line);
  return join(lines, "\n");
}

std::string next_steps() {
  std::vector<std::string> steps;
  add_broken_drivers(steps);
  if (is_android()) {
    steps.emplace_back(
        "Mali, PowerVR: pkg install llvm patchelf ocl-icd && pkg reinstall opencl-vendor-driver");
    steps.emplace_back(
        "Adreno, or a missing dependency, for one command only: "
        "LD_LIBRARY_PATH=/vendor/lib64:/vendor/lib64/egl sluice doctor");
    steps.emplace_back(
        "Name a driver that lies elsewhere with --opencl-loader PATH. Mali-4xx and some phones have none.");
  } else {
    add_denied_devices(steps);
    steps.emplace_back(
        "Install the ICD loader (ocl-icd-libopencl1) and your GPU's OpenCL driver: nvidia-opencl-icd, "
        "rocm-opencl-icd, intel-opencl-icd or mesa-opencl-icd.");
    steps.emplace_back("Mesa lists a GPU only if its driver is named, as in RUSTICL_ENABLE=radeonsi.");
    steps.emplace_back("To try sluice without a GPU, install pocl-opencl-icd.");
  }
  for (std::string& step : steps) step = "  " + printable(step);
  return join(steps, "\n");
}

}  // namespace sluice::opencl
