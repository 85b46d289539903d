// A stand-in for the OpenCL loader that injects faults. It links the real one, and overrides a few calls.
// Tests pass it as --opencl-loader, and steer it by the SHIM_ variables that each file lists.
#pragma once

#include <CL/cl.h>
#include <dlfcn.h>

#include <cstdlib>
#include <optional>
#include <string>

// The real loader's version of a function.
#define REAL(name) reinterpret_cast<decltype(&(name))>(dlsym(shim::real_loader(), #name))

namespace shim {

inline void* real_loader() {
  return dlopen("libOpenCL.so.1", RTLD_NOW);
}

inline std::optional<std::string> setting(const char* name) {
  const char* value = std::getenv(name);
  return value ? std::optional<std::string>(value) : std::nullopt;
}

inline std::optional<double> number(const char* name) {
  const auto value = setting(name);
  return value ? std::optional(std::stod(*value)) : std::nullopt;
}

}  // namespace shim
