#include "backend/opencl/programs/program_source.h"

#include <fmt/format.h>

#include <initializer_list>
#include <stdexcept>

#include "base/text.h"

namespace sluice::opencl {
namespace {

struct KernelFile {
  std::string_view path;
  std::string_view text;
};

std::string_view embedded_file(std::string_view path) {
  for (const KernelFile& file : {
#include "kernel_files.inc"
       }) {
    if (file.path == path) return file.text;
  }
  throw std::logic_error(fmt::format("there is no kernel file {}", path));
}

// Drivers cannot be given a folder to search, since the files are inside the program.
void expand(std::string_view path, std::string_view generated, std::string& out) {
  constexpr std::string_view directive = "#include \"";
  const auto mark = [&](int line) { out += fmt::format("#line {} \"cl/{}\"\n", line, path); };
  int number = 1;
  bool has_included = false;
  mark(number);
  for (const std::string_view line : split(path == "generated.cl" ? generated : embedded_file(path), '\n')) {
    ++number;
    if (line.starts_with(directive)) {
      expand(split(line, '"').at(1), generated, out);
      has_included = true;
      mark(number);
      continue;
    }
    out.append(line) += '\n';
    // The marks around an include are skipped with it, if it stands in a branch that is not taken.
    if (has_included && (line.starts_with("#else") || line.starts_with("#endif"))) mark(number);
  }
}

}  // namespace

ProgramSource& ProgramSource::define(std::string_view name, std::uint64_t value) {
  options += fmt::format(" -D{}={}", name, value);
  return *this;
}

std::string ProgramSource::text() const {
  std::string out;
  expand(file, generated, out);
  return out;
}

}  // namespace sluice::opencl
