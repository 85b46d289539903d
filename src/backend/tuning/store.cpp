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

struct NewerFormat : std::runtime_error {
  using std::runtime_error::runtime_error;
};

KernelSettings settings_in(const Json& result) {
  KernelSettings settings;
  for (const Number& number : numbers) {
    if (result[number.key].is_null()) continue;
    const std::uint64_t value = result[number.key].unsigned_integer().value_or(UINT64_MAX);
    if (value < number.min || value > number.max || (number.key == "vectors" && value == 3))
      throw std::runtime_error(fmt::format("{} is out of range", number.key));
    settings.*number.member = static_cast<std::uint32_t>(value);
  }
  if (const auto kernel = result["kernel"].string()) settings.kernel = *kernel;
  return settings;
}

// Throws runtime_error for a damaged file.
std::vector<Json> results_in(const fs::path& path) {
  constexpr std::uintmax_t largest = 4 << 20;
  std::error_code missing;
  const std::uintmax_t size = fs::file_size(path, missing);
  if (missing) return {};
  if (size > largest) throw std::runtime_error("it is larger than " + format_size(largest));
  const Json file = Json::parse(read_file(path).value_or(""), Json::Syntax::relaxed);
  const auto version = file["version"].unsigned_integer();
  if (version > TuningStore::format_version)
    throw NewerFormat(fmt::format("{} is from a later version of sluice", path.string()));
  if (version != TuningStore::format_version || !file["results"].is_array())
    throw std::runtime_error("it lacks a version or results");
  for (const Json& result : file["results"].items()) settings_in(result);
  return file["results"].items();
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
  std::vector<opencl::Device> tuned = devices;
  for (const Json& result : results_in(path_)) {
    const Algorithm* const algorithm = find_algorithm(result["algo"].string().value_or(""));
    for (opencl::Device& device : tuned) {
      if (!algorithm || !is_for(result, device)) continue;
      opencl::check_settings(*algorithm, device.tuned[std::string(algorithm->name)] = settings_in(result));
    }
  }
  devices = std::move(tuned);
} catch (const std::runtime_error& error) {
  log_.warning("the tuning in {} is ignored: {}", path_.string(), error.what());
}

void TuningStore::save(const opencl::Device& device, const Algorithm& algorithm,
                       const KernelSettings& settings, double rate) const {
  if (path_.empty())
    throw std::runtime_error("the tuning cannot be saved, since neither HOME nor XDG_CACHE_HOME is set");
  std::vector<Json> results;
  try {
    results = results_in(path_);
  } catch (const NewerFormat&) {
    throw;
  } catch (const std::runtime_error&) {
    fs::rename(path_, path_.string() + ".damaged");
    log_.warning("the damaged {0} is kept as {0}.damaged", path_.string());
  }
  std::erase_if(results,
                [&](const Json& it) { return is_for(it, device) && it["algo"].string() == algorithm.name; });
  Json& result = results.emplace_back(Json::object({{"device", tuning_key(device)},
                                                    {"driver", printable(device.driver_version)},
                                                    {"algo", algorithm.name},
                                                    {"hashrate", rate},
                                                    {"kernel", settings.kernel}}));
  for (const Number& number : numbers) result.add(number.key, settings.*number.member);
  store_file(path_,
             Json::object({{"version", format_version}, {"results", Json::array(results)}}).pretty() + '\n');
}

}  // namespace sluice
