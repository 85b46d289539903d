#include "backend/opencl/driver/loader.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <stdexcept>
#include <system_error>
#include "base/system.h"

namespace sluice::opencl {
namespace {

constexpr int best_merit = 3;

struct Route {
  std::string path;
  bool through_namespace = false;
};

std::vector<Route> routes(const std::optional<std::string>& users_library) {
  std::vector<Route> all;
  if (users_library) all.push_back({*users_library});
  all.push_back({"libOpenCL.so.1"});
  all.push_back({"libOpenCL.so"});
  if (!is_android()) {
    all.push_back({"libmali.so"});  // Single-board computers.
    return all;
  }
  std::vector<std::string> paths;
  const char* const lib = sizeof(void*) == 8 ? "lib64" : "lib";
  for (const char* folder : {"/vendor", "/system/vendor", "/system"}) {
    for (const char* name : {"libOpenCL.so", "libOpenCL_adreno.so", "egl/libGLES_mali.so", "libmali.so",
                             "libPVROCL.so", "libOpenCL-pixel.so"}) {
      paths.push_back(system_path(fmt::format("{}/{}/{}", folder, lib, name)));
    }
  }
  for (const bool through_namespace : {false, true}) {
    for (const std::string& path : paths) all.push_back({path, through_namespace});
  }
  return all;
}

template <class Function>
Function* symbol(void* library, const char* name) {
  return reinterpret_cast<Function*>(dlsym(library, name));
}

// Android keeps vendors' libraries from apps, but its linker lends out the namespace that they live in.
void* open_in_vendor_namespace(const std::string& path) {
  struct ExtendedInfo {           // android_dlextinfo
    std::uint64_t flags = 0x200;  // Use the namespace.
    void* reserved_address = nullptr;
    std::size_t reserved_size = 0;
    int relro_descriptor = 0;
    int library_descriptor = 0;
    std::int64_t library_offset = 0;
    void* space = nullptr;
  } info;
  void* const linker = dlopen("libdl.so", RTLD_NOW);
  const auto find_space = symbol<void*(const char*)>(linker, "__loader_android_get_exported_namespace");
  const auto open = symbol<void*(const char*, int, const void*)>(linker, "android_dlopen_ext");
  if (find_space && open) info.space = find_space("sphal");
  if (!info.space) throw std::runtime_error("the linker offers no vendor namespace");
  return open(path.c_str(), RTLD_NOW | RTLD_LOCAL, &info);
}

std::vector<Device> load_devices(const Route& route) {
  std::error_code denied;
  if (route.path.starts_with('/') && !std::filesystem::exists(route.path, denied) && !denied) {
    throw std::runtime_error("not there");
  }
  // Never closed: drivers leave threads and exit handlers behind that need their code.
  void* const library = route.through_namespace ? open_in_vendor_namespace(route.path)
                                                : dlopen(route.path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!library) {
    const char* const reason = dlerror();
    throw std::runtime_error(reason ? reason : "it cannot be loaded");
  }
  // A Pixel's library has to be switched on, and hands out its functions by itself.
  const auto enable = symbol<void()>(library, "enableOpenCL");
  const auto hand_out = symbol<void*(const char*)>(library, "loadOpenCLPointer");
  const bool is_pixels = enable && hand_out && route.path.ends_with("-pixel.so");
  if (is_pixels) enable();
  auto devices = query_devices(
      resolve_api([&](const char* name) { return is_pixels ? hand_out(name) : dlsym(library, name); }));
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
  for (const Route& route : routes(users_library)) {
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
