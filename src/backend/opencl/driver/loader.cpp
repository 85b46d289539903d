#include "backend/opencl/driver/loader.h"

#include <algorithm>
#include <filesystem>
#include <stdexcept>
#include <system_error>
#include "platform/drivers.h"

namespace sluice::opencl {
namespace {

constexpr int best_merit = 3;

std::vector<Device> load_devices(const DriverRoute& route) {
  std::error_code denied;
  if (route.path.starts_with('/') && !std::filesystem::exists(route.path, denied) && !denied) {
    throw std::runtime_error("not there");
  }
  const Library library = route.open();
  // A Pixel's library has to be switched on, and hands out its functions by itself.
  const auto enable = library.function<void()>("enableOpenCL");
  const auto hand_out = library.function<void*(const char*)>("loadOpenCLPointer");
  const bool is_pixels = enable && hand_out && route.path.ends_with("-pixel.so");
  if (is_pixels) enable();
  auto devices = query_devices(
      resolve_api([&](const char* name) { return is_pixels ? hand_out(name) : library.address(name); }));
  if (devices.empty()) throw std::runtime_error("its platforms have no device");
  return devices;
}

}  // namespace

int LoadAttempt::merit() const {
  int best = 0;
  for (const Device& device : devices) {
    if (device.unusable.empty())
      best = std::max(best, !device.is_gpu ? 1 : device.is_layered() ? 2 : best_merit);
  }
  return best;
}

std::vector<LoadAttempt> try_libraries(const std::optional<std::string>& users_library, bool all) {
  std::vector<LoadAttempt> attempts;
  std::vector<DriverRoute> routes = opencl_routes();
  if (users_library) routes.insert(routes.begin(), {*users_library});
  for (const DriverRoute& route : routes) {
    LoadAttempt& attempt = attempts.emplace_back();
    attempt.library = route.path + (route.through_namespace ? " (vendor namespace)" : "");
    try {
      attempt.devices = load_devices(route);
    } catch (const std::runtime_error& error) {
      attempt.failure = error.what();
    }
    const bool suits_user = attempt.library == users_library && !attempt.devices.empty();
    if (!all && (suits_user || attempt.merit() == best_merit)) break;
  }
  return attempts;
}

const LoadAttempt* best_of(const std::vector<LoadAttempt>& attempts,
                           const std::optional<std::string>& users_library) {
  const LoadAttempt* best = nullptr;
  for (const LoadAttempt& attempt : attempts) {
    if (attempt.devices.empty()) continue;
    if (attempt.library == users_library) return &attempt;
    if (!best || attempt.merit() > best->merit()) best = &attempt;
  }
  return best;
}

}  // namespace sluice::opencl
