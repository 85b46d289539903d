#include "platform/drivers.h"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <stdexcept>
#include <string_view>

#include "platform/files.h"
#include "platform/folders.h"
#include "platform/native.h"

namespace sluice {
namespace {

void* loaded(void* handle) {
  if (handle) return handle;
  const char* const reason = dlerror();
  throw std::runtime_error(reason ? reason : "it cannot be loaded");
}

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
  return Library(loaded(open(path.c_str(), RTLD_NOW | RTLD_LOCAL, &info)));
}

bool is_registered(const char* driver) {
  return std::ranges::any_of(list_folder(system_path("/etc/OpenCL/vendors")), [&](const auto& file) {
    return file.filename().string().find(driver) != std::string::npos;
  });
}

// A container gets NVIDIA's driver, but often not the file that tells the ICD loader of it. A user who chose
// drivers by OCL_ICD_VENDORS wants no other.
bool may_have_unregistered_nvidia() {
  std::error_code no_folder;
  const auto chosen = native::path_from("OCL_ICD_VENDORS");
  return chosen ? std::filesystem::is_empty(*chosen, no_folder) : !is_registered("nvidia");
}

struct GpuVendorInfo {
  std::string_view pci_vendor;
  std::string name;
  const char* icd;
  std::string package;
  const char* mesa_driver;  // Null if Mesa has none that can mine.
};

std::string advice_for_gpu(const GpuVendorInfo& maker, const std::filesystem::path& device) {
  const std::string gpu = "the " + maker.name + " GPU at " + device.filename().string();
  std::error_code unreadable;
  if (!std::filesystem::exists(device / "driver", unreadable)) {
    return "No kernel driver has taken " + gpu + ": install " + maker.name +
           "'s driver and its firmware, and reboot.";
  }
  if (maker.mesa_driver && is_registered("rusticl") && !is_registered(maker.icd) &&
      !std::getenv("RUSTICL_ENABLE")) {
    return "Mesa lists " + gpu + " only with RUSTICL_ENABLE=" + maker.mesa_driver + ". Or install " +
           maker.package + ".";
  }
  if (!is_registered(maker.icd)) return "Install " + maker.package + " for " + gpu + ".";
  return "The OpenCL driver for " + gpu +
         " is installed, but does not list it. Reboot after an update, or try a release that knows this GPU.";
}

void add_advice_for_gpus(std::vector<std::string>& steps) {
  const std::array<GpuVendorInfo, 3> makers{{{"0x10de", "NVIDIA", "nvidia", "nvidia-opencl-icd", nullptr},
                                             {"0x1002", "AMD", "amd", "rocm-opencl-icd", "radeonsi"},
                                             {"0x8086", "Intel", "intel", "intel-opencl-icd", "iris"}}};
  const std::size_t before = steps.size();
  for (const std::filesystem::path& device : list_folder(system_path("/sys/bus/pci/devices"))) {
    if (!read_file(device / "class").value_or("").starts_with("0x03")) continue;
    const std::string vendor = read_file(device / "vendor").value_or("");
    for (const GpuVendorInfo& maker : makers) {
      if (vendor.starts_with(maker.pci_vendor)) steps.push_back(advice_for_gpu(maker, device));
    }
  }
  if (steps.size() > before) return;
  steps.emplace_back(
      "The PCI bus shows no GPU by NVIDIA, AMD or Intel. Check the GPU's power cable and riser. A container "
      "or virtual machine must be given access to the GPU.");
}

}  // namespace

Library::Library(const std::string& name) : handle_(loaded(dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL))) {}

void* Library::address(const char* name) const {
  return dlsym(handle_, name);
}

std::function<void*(const char*)> DriverRoute::open() const {
  const Library library = through_namespace ? open_in_vendor_namespace(path) : Library(path);
  // A Pixel's library has to be switched on, and hands out its functions by itself.
  const auto enable = library.function<void()>("enableOpenCL");
  const auto find = library.function<void*(const char*)>("loadOpenCLPointer");
  if (!enable || !find || !path.ends_with("-pixel.so")) return std::bind_front(&Library::address, library);
  enable();
  return find;
}

std::vector<DriverRoute> opencl_routes() {
  std::vector<DriverRoute> all{{"libOpenCL.so.1"}, {"libOpenCL.so"}};
  if (!native::is_android()) {
    if (may_have_unregistered_nvidia()) all.push_back({"libnvidia-opencl.so.1"});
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
  if (auto chosen = native::path_from("OCL_ICD_VENDORS")) return chosen;
  const auto prefix = native::is_android() ? native::path_from("PREFIX") : std::nullopt;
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
  if (!Library::try_open("libOpenCL.so.1") && !Library::try_open("libOpenCL.so")) {
    steps.emplace_back("Install the ICD loader: ocl-icd-libopencl1.");
  }
  add_advice_for_gpus(steps);
  if (!is_registered("pocl")) steps.emplace_back("To try sluice without a GPU, install pocl-opencl-icd.");
  return steps;
}

std::optional<Library> open_nvml() {
  return Library::try_open("libnvidia-ml.so.1");
}

std::optional<Library> open_adl() {
  return std::nullopt;  // The kernel's own files serve in its place.
}

}  // namespace sluice
