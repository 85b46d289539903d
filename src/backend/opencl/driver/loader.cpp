#include "backend/opencl/driver/loader.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <functional>
#include <future>
#include <stdexcept>
#include <system_error>
#include <thread>

#include "base/text.h"
#include "platform/drivers.h"
#include "platform/files.h"
#include "platform/folders.h"
#include "platform/process.h"

namespace sluice::opencl {
namespace {

constexpr int best_rank = 3;

std::vector<Device> load_devices(const DriverRoute& route) {
  std::error_code denied;
  if (route.path.starts_with('/') && !std::filesystem::exists(route.path, denied) && !denied) {
    throw std::runtime_error("not installed");
  }
  auto devices = query_devices(resolve_api(route.open()));
  if (devices.empty()) throw std::runtime_error("its platforms have no device");
  return devices;
}

// A driver that hangs cannot be interrupted, so its thread is left behind.
std::vector<Device> load_devices_in_time(const DriverRoute& route, Seconds hang_timeout, const Log& log) {
  // Just to read a working driver from a cold disk takes seconds.
  const Seconds limit = std::max(hang_timeout, Seconds{8});
  std::packaged_task<std::vector<Device>()> task([route] { return load_devices(route); });
  auto devices = task.get_future();
  std::thread loader([task = std::move(task)]() mutable { run_on_large_stack(std::ref(task)); });
  if (devices.wait_for(limit) == std::future_status::ready) {
    loader.join();
    return devices.get();
  }
  loader.detach();
  const std::string failure = fmt::format("it gave no answer in {} (hang-timeout)", format_duration(limit));
  log.warning("skipping the OpenCL library {}: {}", route.path, failure);
  throw std::runtime_error(failure);
}

namespace fs = std::filesystem;

// The ICD loader passes over a driver that does not load, without a word.
void add_broken_drivers(std::vector<std::string>& steps) {
  const char* const chosen = std::getenv("OCL_ICD_VENDORS");
  if (chosen)
    steps.push_back(fmt::format("OCL_ICD_VENDORS limits the drivers to {}; try without it.", chosen));
  for (const fs::path& file : list_folder(icd_folder().value_or(""))) {
    if (file.extension() != ".icd") continue;
    try {
      const Library driver(std::string(trim(read_file(file).value_or(""))));
    } catch (const std::runtime_error& error) {
      steps.push_back(
          fmt::format("Reinstall the driver of {}, which does not load: {}", file.string(), error.what()));
    }
  }
}

}  // namespace

int LoadAttempt::rank() const {
  int best = 0;
  for (const Device& device : devices) {
    if (device.unusable.empty())
      best = std::max(best, !device.is_gpu ? 1 : device.is_layered() ? 2 : best_rank);
  }
  return best;
}

std::vector<LoadAttempt> try_libraries(const DeviceSettings& settings, bool all, const Log& log) {
  const std::optional<std::string>& chosen_library = settings.loader;
  std::vector<LoadAttempt> attempts;
  std::vector<DriverRoute> routes = opencl_routes();
  if (chosen_library) routes.insert(routes.begin(), {*chosen_library});
  for (const DriverRoute& route : routes) {
    LoadAttempt& attempt = attempts.emplace_back();
    attempt.library = route.path + (route.through_namespace ? " (vendor namespace)" : "");
    try {
      attempt.devices = load_devices_in_time(route, settings.hang_timeout, log);
    } catch (const std::runtime_error& error) {
      attempt.failure = error.what();
    }
    const bool is_users_choice = attempt.library == chosen_library && !attempt.devices.empty();
    if (!all && (is_users_choice || attempt.rank() == best_rank)) break;
  }
  return attempts;
}

const LoadAttempt* best_attempt(const std::vector<LoadAttempt>& attempts,
                                const std::optional<std::string>& chosen_library) {
  const LoadAttempt* best = nullptr;
  for (const LoadAttempt& attempt : attempts) {
    if (attempt.devices.empty()) continue;
    if (attempt.library == chosen_library) return &attempt;
    if (!best || attempt.rank() > best->rank()) best = &attempt;
  }
  return best;
}

std::string describe(const std::vector<LoadAttempt>& attempts) {
  std::vector<std::string> lines;
  std::vector<std::string> absent;
  for (const LoadAttempt& attempt : attempts) {
    if (attempt.failure == "not installed") {
      if (!attempt.library.ends_with(')')) absent.push_back(attempt.library);
      continue;
    }
    lines.push_back(fmt::format("  {}: {}", attempt.library,
                                attempt.devices.empty() ? attempt.failure : "it offers these devices:"));
    for (const Device& device : attempt.devices) {
      const std::string remark = !device.unusable.empty() ? "; cannot mine: " + device.unusable
                                 : device.is_gpu          ? ""
                                                          : "; this is not a GPU";
      lines.push_back("    " + device.summary() + remark);
    }
  }
  if (!absent.empty()) lines.push_back("  not installed: " + join(absent));
  for (std::string& line : lines) line = printable(line);
  return join(lines, "\n");
}

std::string next_steps() {
  std::vector<std::string> steps;
  add_broken_drivers(steps);
  for (const std::string& step : driver_advice()) steps.push_back(step);
  for (std::string& step : steps) step = "  " + printable(step);
  return join(steps, "\n");
}

}  // namespace sluice::opencl
