#pragma once

#include <fmt/format.h>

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

  // Generates a constant array of uint or ulong.
  template <class Values>
  void add_table(std::string_view name, const Values& values) {
    generated += fmt::format("constant {} {}[] = {{", sizeof values[0] == 4 ? "uint" : "ulong", name);
    for (const auto value : values) generated += fmt::format("{:#x},", value);
    generated += "};\n";
  }

  // The file with its includes in place, and #line marks that keep a compiler's messages true.
  std::string text() const;
};

}  // namespace sluice::opencl
