#include "platform/drivers.h"

#include "platform/native.h"

namespace sluice {

Library DriverRoute::open() const {
  return Library(path);
}

std::vector<DriverRoute> opencl_routes() {
  return {{"OpenCL.dll"}};
}

std::optional<std::filesystem::path> icd_folder() {
  return std::nullopt;
}

std::vector<std::string> driver_advice() {
  return {
      "Install the card's driver from AMD, NVIDIA or Intel. The one from Windows Update may lack OpenCL."};
}

std::optional<Library> open_nvml() {
  std::vector<std::string> names{"nvml.dll"};
  if (const auto programs = native::path_from("ProgramW6432"))
    names.push_back((*programs / "NVIDIA Corporation/NVSMI/nvml.dll").string());  // Older drivers.
  return Library::first_of(names);
}

std::optional<Library> open_adl() {
  return Library::first_of({"atiadlxx.dll"});
}

}  // namespace sluice
