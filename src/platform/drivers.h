// Where this system keeps the GPUs' drivers, and how such libraries are loaded.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace sluice {

// A library loaded at run time. The library is never closed: drivers leave threads and exit handlers behind
// that need their code.
class Library {
 public:
  // `name` is a path, or a bare name that is looked for in the system's own folders. Throws runtime_error
  // with the reason.
  explicit Library(const std::string& name);
  explicit Library(void* handle) : handle_(handle) {}

  static std::optional<Library> try_open(const std::string& name) try {
    return Library(name);
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }

  // Null if the library has no such symbol.
  void* address(const char* name) const;
  template <class Function>
  Function* function(const char* name) const {
    return reinterpret_cast<Function*>(address(name));
  }

 private:
  void* handle_;
};

// A library that may offer OpenCL, and how to load it.
struct DriverRoute {
  std::string path;
  bool through_namespace = false;  // Use Android's linker namespace for vendors' libraries.

  // Returns a function that finds the library's functions by name. Throws runtime_error with the reason.
  std::function<void*(const char* name)> open() const;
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
