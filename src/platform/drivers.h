// Where this system keeps the GPUs' drivers.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "platform/library.h"

namespace sluice {

// One way to reach OpenCL.
struct DriverRoute {
  std::string path;
  bool through_namespace = false;  // Android's, for vendors' libraries.

  Library open() const;  // Throws runtime_error with the reason.
};

// The ICD loader, then the places where phones and single-board computers keep their drivers.
std::vector<DriverRoute> opencl_routes();

// The folder of .icd files. Nothing where drivers are registered in another way.
std::optional<std::filesystem::path> icd_folder();

// What to try on this system where no GPU was found, a sentence for each step.
std::vector<std::string> driver_advice();

// NVIDIA's and AMD's libraries for sensors and control, where they are installed.
std::optional<Library> open_nvml();
std::optional<Library> open_adl();

}  // namespace sluice
