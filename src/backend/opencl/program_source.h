#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace sluice::opencl {

// All that a program is built from.
struct ProgramSource {
  std::string file;  // Under cl/.
  std::string options = "-cl-std=CL1.2";
  std::string generated;  // What `#include "generated.cl"` stands for.

  ProgramSource& define(std::string_view name, std::uint64_t value);

  // The file with its includes in place, and #line marks that keep a compiler's messages true.
  std::string text() const;
};

}  // namespace sluice::opencl
