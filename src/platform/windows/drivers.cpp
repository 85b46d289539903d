#include "platform/drivers.h"

#include <filesystem>
#include <stdexcept>
#include <system_error>

#include "platform/native.h"

namespace sluice {
namespace {

// Plain LoadLibrary would also look in folders that any user can write to.
HMODULE load_library(const std::filesystem::path& path) {
  if (!path.has_parent_path()) return LoadLibraryExW(path.c_str(), nullptr, LOAD_LIBRARY_SEARCH_SYSTEM32);
  return LoadLibraryExW(std::filesystem::absolute(path).make_preferred().c_str(), nullptr,
                        LOAD_LIBRARY_SEARCH_SYSTEM32 | LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR);
}

}  // namespace

Library::Library(const std::string& name) : handle_(load_library(name)) {
  if (!handle_) throw std::runtime_error(std::system_category().message(static_cast<int>(GetLastError())));
}

void* Library::address(const char* name) const {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(handle_), name));
}

std::function<void*(const char*)> DriverRoute::open() const {
  return std::bind_front(&Library::address, Library(path));
}

std::vector<DriverRoute> opencl_routes() {
  return {{"OpenCL.dll"}};
}

std::optional<std::filesystem::path> icd_folder() {
  return std::nullopt;
}

std::vector<std::string> driver_advice() {
  return {"Install the GPU's driver from AMD, NVIDIA or Intel. The one from Windows Update may lack OpenCL."};
}

std::optional<Library> open_nvml() {
  const auto programs = native::path_from("ProgramW6432");
  if (auto library = Library::try_open("nvml.dll"); library || !programs) return library;
  return Library::try_open((*programs / "NVIDIA Corporation/NVSMI/nvml.dll").string());  // Older drivers.
}

std::optional<Library> open_adl() {
  return Library::try_open("atiadlxx.dll");
}

}  // namespace sluice
