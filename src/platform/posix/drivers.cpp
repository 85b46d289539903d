#include "platform/drivers.h"

#include <dlfcn.h>

#include <cstdint>
#include <stdexcept>

#include "platform/files.h"
#include "platform/folders.h"
#include "platform/native.h"
#include "platform/posix/android.h"

namespace sluice {
namespace {

// Android keeps vendors' libraries from apps, but its linker lends out the namespace that they live in.
Library open_in_vendor_namespace(const std::string& path) {
  struct ExtendedInfo {           // android_dlextinfo
    std::uint64_t flags = 0x200;  // Use the namespace.
    void* reserved_address = nullptr;
    std::size_t reserved_size = 0;
    int relro_descriptor = 0;
    int library_descriptor = 0;
    std::int64_t library_offset = 0;
    void* space = nullptr;
  } info;
  const Library linker(dlopen("libdl.so", RTLD_NOW));
  const auto find_space = linker.function<void*(const char*)>("__loader_android_get_exported_namespace");
  const auto open = linker.function<void*(const char*, int, const void*)>("android_dlopen_ext");
  if (find_space && open) info.space = find_space("sphal");
  if (!info.space) throw std::runtime_error("the linker offers no vendor namespace");
  if (void* const library = open(path.c_str(), RTLD_NOW | RTLD_LOCAL, &info)) return Library(library);
  const char* const reason = dlerror();
  throw std::runtime_error(reason ? reason : "it cannot be loaded");
}

}  // namespace

Library DriverRoute::open() const {
  return through_namespace ? open_in_vendor_namespace(path) : Library(path);
}

std::vector<DriverRoute> opencl_routes() {
  std::vector<DriverRoute> all{{"libOpenCL.so.1"}, {"libOpenCL.so"}};
  if (!native::is_android()) {
    all.push_back({"libmali.so"});  // Single-board computers.
    return all;
  }
  for (const bool through_namespace : {false, true}) {
    for (const char* folder : {"/vendor", "/system/vendor", "/system"}) {
      for (const char* name : {"libOpenCL.so", "libOpenCL_adreno.so", "egl/libGLES_mali.so", "libmali.so",
                               "libPVROCL.so", "libOpenCL-pixel.so"}) {
        all.push_back(
            {system_path(folder) / (sizeof(void*) == 8 ? "lib64" : "lib") / name, through_namespace});
      }
    }
  }
  return all;
}

std::optional<std::filesystem::path> icd_folder() {
  if (auto chosen = native::folder_from("OCL_ICD_VENDORS")) return chosen;
  const auto prefix = native::is_android() ? native::folder_from("PREFIX") : std::nullopt;
  return prefix.value_or("/") / "etc/OpenCL/vendors";
}

std::vector<std::string> driver_advice() {
  if (native::is_android()) {
    return {
        "Mali, PowerVR: pkg install llvm patchelf ocl-icd && pkg reinstall opencl-vendor-driver",
        ("Adreno, or a missing dependency, for one command only: "
         "LD_LIBRARY_PATH=/vendor/lib64:/vendor/lib64/egl sluice doctor"),
        "Name a driver that lies elsewhere with --opencl-loader PATH. Mali-4xx and some phones have none."};
  }
  std::vector<std::string> steps;
  for (const std::string name : {"/dev/kfd", "/dev/dri/renderD128", "/dev/nvidiactl", "/dev/mali0"}) {
    if (is_denied(system_path(name)))
      steps.push_back("You may not open " + name + ": join the groups render and video, and log in again.");
  }
  steps.emplace_back(
      "Install the ICD loader (ocl-icd-libopencl1) and your GPU's OpenCL driver: nvidia-opencl-icd, "
      "rocm-opencl-icd, intel-opencl-icd or mesa-opencl-icd.");
  steps.emplace_back("Mesa lists a GPU only if its driver is named, as in RUSTICL_ENABLE=radeonsi.");
  steps.emplace_back("To try sluice without a GPU, install pocl-opencl-icd.");
  return steps;
}

std::optional<Library> open_nvml() {
  return Library::first_of({"libnvidia-ml.so.1"});
}

std::optional<Library> open_adl() {
  return std::nullopt;  // The kernel's own files serve in its place.
}

}  // namespace sluice
