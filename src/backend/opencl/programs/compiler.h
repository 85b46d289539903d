#pragma once

#include "backend/opencl/driver/device.h"
#include "backend/opencl/programs/program_cache.h"
#include "backend/opencl/programs/program_source.h"

namespace sluice::opencl {

// The message has the compiler's log, the options and the device's OpenCL C version.
class BuildError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The device ran a kernel, and gave a wrong result or none.
class WrongAnswer : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

enum class CacheUse {
  normal,
  refresh,  // Build from source, and replace what is cached.
  bypass,   // For a program that serves one block height: not cached, and not logged.
};

struct BuiltProgram {
  Program program;
  bool from_cache = false;
};

// Any thread may call this. Throws BuildError or ClError.
BuiltProgram build_program(const Device& device, cl_context context, const ProgramSource& source,
                           ProgramCache& cache, CacheUse use, const Log& log);

}  // namespace sluice::opencl
