#include "backend/opencl/driver/advice.h"

#include <fmt/format.h>
#include <cstdlib>
#include <filesystem>
#include "base/text.h"
#include "platform/drivers.h"
#include "platform/files.h"
#include "platform/folders.h"

namespace sluice::opencl {
namespace {

namespace fs = std::filesystem;

// The ICD loader passes over a driver that does not load, without a word.
void add_broken_drivers(std::vector<std::string>& steps) {
  const char* const chosen = std::getenv("OCL_ICD_VENDORS");
  if (chosen)
    steps.push_back(fmt::format("OCL_ICD_VENDORS limits the drivers to {}; try without it.", chosen));
  for (const fs::path& file : list_folder(icd_folder().value_or(""))) {
    if (file.extension() != ".icd") continue;
    try {
      const Library driver(std::string(trim(read_file(file).value_or(""))));
    } catch (const std::runtime_error& error) {
      steps.push_back(
          fmt::format("Reinstall the driver of {}, which does not load: {}", file.string(), error.what()));
    }
  }
}

}  // namespace

std::string describe(const std::vector<LoadAttempt>& attempts) {
  std::vector<std::string> lines;
  std::vector<std::string> absent;
  for (const LoadAttempt& attempt : attempts) {
    if (attempt.failure == "not there") {
      if (!attempt.library.ends_with(')')) absent.push_back(attempt.library);
      continue;
    }
    lines.push_back(
        fmt::format("  {}: {}", attempt.library, attempt.devices.empty() ? attempt.failure : "it has"));
    for (const Device& device : attempt.devices) {
      const std::string remark = !device.unusable.empty() ? "; cannot mine: " + device.unusable
                                 : device.is_gpu          ? ""
                                                          : "; no GPU";
      lines.push_back("    " + device.summary() + remark);
    }
  }
  if (!absent.empty()) lines.push_back("  not there: " + join(absent));
  for (std::string& line : lines) line = printable(line);
  return join(lines, "\n");
}

std::string next_steps() {
  std::vector<std::string> steps;
  add_broken_drivers(steps);
  for (const std::string& step : driver_advice()) steps.push_back(step);
  for (std::string& step : steps) step = "  " + printable(step);
  return join(steps, "\n");
}

}  // namespace sluice::opencl
