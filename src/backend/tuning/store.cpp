#include "backend/tuning/store.h"

#include <fmt/format.h>
#include <array>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string_view>
#include <system_error>
#include "backend/opencl/search/plan.h"
#include "base/errors.h"
#include "base/json.h"
#include "base/text.h"
#include "platform/files.h"
#include "platform/folders.h"

namespace sluice {
namespace {

namespace fs = std::filesystem;

struct Number {
  std::string_view key;
  std::optional<std::uint32_t> KernelSettings::*member;
  std::uint32_t min, max;
};

constexpr std::array numbers{Number{"intensity", &KernelSettings::intensity, 1, 1U << 31},
                             Number{"worksize", &KernelSettings::worksize, 1, 1024},
                             Number{"strided_index", &KernelSettings::strided_index, 0, 2},
                             Number{"mem_chunk", &KernelSettings::mem_chunk, 0, 18},
                             Number{"threads", &KernelSettings::threads, 1, 8},
                             Number{"vectors", &KernelSettings::vectors, 1, 4}};

struct Damaged : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Throws runtime_error.
KernelSettings settings_in(const Json& result, const Algorithm& algorithm) {
  KernelSettings settings;
  for (const Number& number : numbers) {
    if (result[number.key].is_null()) continue;
    const std::uint64_t value = result[number.key].unsigned_integer().value_or(UINT64_MAX);
    if (value < number.min || value > number.max || (number.key == "vectors" && value == 3))
      throw std::runtime_error(fmt::format("{} is out of range", number.key));
    settings.*number.member = static_cast<std::uint32_t>(value);
  }
  if (const auto kernel = result["kernel"].string()) settings.kernel = *kernel;
  opencl::check_settings(algorithm, settings);
  return settings;
}

// Throws Damaged, or another runtime_error for a file that is to be left alone.
std::vector<Json> results_in(const fs::path& path) try {
  constexpr std::size_t largest = 4 << 20;
  if (std::error_code denied; !fs::exists(path, denied) && !denied) return {};
  const std::string text = File(path, File::Mode::read).read(largest + 1);
  if (text.size() > largest) throw Damaged("it is larger than " + format_size(largest));
  const Json file = Json::parse(text, Json::Syntax::relaxed);
  const auto version = file["version"].unsigned_integer();
  if (version > TuningStore::format_version)
    throw std::runtime_error(fmt::format("{} is from a later version of sluice", path.string()));
  if (version != TuningStore::format_version || !file["results"].is_array())
    throw Damaged("it lacks a version or results");
  return file["results"].items();
} catch (const JsonError& error) {
  throw Damaged(error.what());
}

// Under a name that no earlier one has.
std::string set_aside(const fs::path& path) {
  const fs::path file = fs::canonical(path);
  std::string backup = file.string() + ".damaged";
  for (int number = 2; fs::exists(backup); ++number)
    backup = fmt::format("{}.damaged-{}", file.string(), number);
  fs::rename(file, backup);
  return backup;
}

bool is_for(const Json& result, const opencl::Device& device) {
  return result["device"].string() == tuning_key(device) &&
         result["driver"].string() == printable(device.driver_version);
}

}  // namespace

std::string tuning_key(const opencl::Device& device) {
  return printable(
      fmt::format("{}, {} compute units, on {}", device.name, device.compute_units, device.platform_name));
}

TuningStore::TuningStore(Log log) : log_(std::move(log)) {
  if (const auto folder = cache_folder()) path_ = *folder / "tuning.json";
}

void TuningStore::apply_to(std::vector<opencl::Device>& devices) const try {
  for (const Json& result : results_in(path_)) {
    const Algorithm* const algorithm = find_algorithm(result["algo"].string().value_or(""));
    try {
      for (opencl::Device& device : devices) {
        if (algorithm && is_for(result, device))
          device.tuned[std::string(algorithm->name)] = settings_in(result, *algorithm);
      }
    } catch (const std::runtime_error& error) {
      log_.warning("the tuning for {} in {} is ignored: {}", result["algo"].text(), path_.string(),
                   error.what());
    }
  }
} catch (const std::runtime_error& error) {
  log_.warning("the tuning in {} is ignored: {}", path_.string(), error.what());
}

std::optional<Trial> TuningStore::find(const opencl::Device& device, const Algorithm& algorithm) const try {
  for (const Json& result : results_in(path_)) {
    if (is_for(result, device) && result["algo"].string() == algorithm.name)
      return Trial{settings_in(result, algorithm), result["hashrate"].number().value_or(0)};
  }
  return std::nullopt;
} catch (const std::runtime_error&) {
  return std::nullopt;
}

void TuningStore::save(const opencl::Device& device, const Algorithm& algorithm, const Trial& trial) const {
  if (path_.empty()) throw std::runtime_error("this user has no folder for a cache");
  Json entry = Json::object({{"device", tuning_key(device)},
                             {"driver", printable(device.driver_version)},
                             {"algo", algorithm.name},
                             {"hashrate", trial.score},
                             {"kernel", trial.settings.kernel}});
  for (const Number& number : numbers) entry.add(number.key, trial.settings.*number.member);
  update_file(path_, [&] {
    std::vector<Json> results;
    try {
      results = results_in(path_);
    } catch (const Damaged&) {
      log_.warning("the damaged {} is kept as {}", path_.string(), set_aside(path_));
    }
    std::erase_if(
        results, [&](const Json& it) { return is_for(it, device) && it["algo"].string() == algorithm.name; });
    results.push_back(entry);
    return Json::object({{"version", format_version}, {"results", Json::array(results)}}).pretty() + '\n';
  });
}

}  // namespace sluice
