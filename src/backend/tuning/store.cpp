#include "backend/tuning/store.h"

#include <fmt/format.h>
#include <algorithm>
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

// Throws runtime_error.
GpuSettings power_point_in(const Json& entry) {
  const auto number = [&](std::string_view key) -> std::optional<std::uint32_t> {
    if (entry[key].is_null()) return std::nullopt;
    const std::uint64_t value = entry[key].unsigned_integer().value_or(0);
    if (value < 1 || value > 10000) throw std::runtime_error(fmt::format("{} is out of range", key));
    return static_cast<std::uint32_t>(value);
  };
  GpuSettings point{.core_clock = number("core_clock")};
  if (const auto watts = number("power_limit")) point.power_limit = PowerLimit{*watts};
  return point;
}

Json empty_tuning_file() {
  return Json::object({{"version", TuningStore::format_version}, {"results", Json::array()}});
}

// Throws Damaged, or another runtime_error for a file that is to be left alone.
Json read_tuning_file(const fs::path& path) try {
  constexpr std::size_t largest = 4 << 20;
  if (std::error_code denied; !fs::exists(path, denied) && !denied) return empty_tuning_file();
  const std::string text = File(path, File::Mode::read).read(largest + 1);
  if (text.size() > largest) throw Damaged("it is larger than " + format_size(largest));
  Json file = Json::parse(text, Json::Syntax::relaxed);
  const auto version = file["version"].unsigned_integer();
  if (version > TuningStore::format_version)
    throw std::runtime_error(fmt::format("{} is from a later version of sluice", path.string()));
  if (version != TuningStore::format_version || !file["results"].is_array())
    throw Damaged("it lacks a version or results");
  return file;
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

std::string_view score_key(const Algorithm& algorithm) {
  return algorithm.dual ? "score" : "hashrate";
}

Json key_of_kind(const opencl::Device& device, std::string_view algorithm) {
  return Json::object(
      {{"device", tuning_key(device)}, {"driver", printable(device.driver_version)}, {"algo", algorithm}});
}

// No two chips need quite the same power, so each GPU has its own point.
Json key_of_gpu(const opencl::Device& device, std::string_view algorithm) {
  return Json::object({{"device", tuning_key(device)},
                       {"pci", device.identity.pci_address.value_or("")},
                       {"algo", algorithm}});
}

bool has_key(const Json& entry, const Json& key) {
  return std::ranges::all_of(
      key.members(), [&](const Json::Member& it) { return entry[it.key].string() == it.value.string(); });
}

// Null if there is none. Throws runtime_error.
Json find_entry(const fs::path& path, std::string_view list, const Json& key) {
  const Json file = read_tuning_file(path);
  for (const Json& entry : file[list].items()) {
    if (has_key(entry, key)) return entry;
  }
  return {};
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
  const Json file = read_tuning_file(path_);
  for (const std::string_view list : {"results", "efficiency"}) {
    for (const Json& entry : file[list].items()) {
      const std::string name(entry["algo"].string().value_or(""));
      const Algorithm* const algorithm = find_pair(name) ? find_pair(name) : find_algorithm(name);
      if (!algorithm) continue;
      try {
        for (opencl::Device& device : devices) {
          if (list == "results" && has_key(entry, key_of_kind(device, name)))
            device.tuned[std::string(algorithm->name)] = settings_in(entry, *algorithm);
          if (list == "efficiency" && has_key(entry, key_of_gpu(device, name)))
            device.power_points[std::string(algorithm->name)] = power_point_in(entry);
        }
      } catch (const std::runtime_error& error) {
        log_.warning("the tuning for {} in {} is ignored: {}", entry["algo"].text(), path_.string(),
                     error.what());
      }
    }
  }
} catch (const std::runtime_error& error) {
  log_.warning("the tuning in {} is ignored: {}", path_.string(), error.what());
}

std::optional<Trial> TuningStore::find(const opencl::Device& device, const Algorithm& algorithm) const try {
  const Json entry = find_entry(path_, "results", key_of_kind(device, algorithm.name));
  if (entry.is_null()) return std::nullopt;
  return Trial{settings_in(entry, algorithm), entry[score_key(algorithm)].number().value_or(0)};
} catch (const std::runtime_error&) {
  return std::nullopt;
}

void TuningStore::save(const opencl::Device& device, const Algorithm& algorithm, const Trial& trial) const {
  Json values = Json::object().add(score_key(algorithm), trial.score).add("kernel", trial.settings.kernel);
  for (const Number& number : numbers) values.add(number.key, trial.settings.*number.member);
  replace("results", key_of_kind(device, algorithm.name), values.members());
}

std::vector<std::string> TuningStore::unsafe_variants(const opencl::Device& device,
                                                      const Algorithm& algorithm) const try {
  const Json entry = find_entry(path_, "unsafe", key_of_kind(device, algorithm.name));
  std::vector<std::string> variants;
  for (const Json& variant : entry["variants"].items()) variants.push_back(variant.scalar());
  return variants;
} catch (const std::runtime_error&) {
  return {};
}

void TuningStore::save_unsafe_variants(const opencl::Device& device, const Algorithm& algorithm,
                                       const std::vector<std::string>& variants) const {
  Json values = Json::object();
  if (!variants.empty())
    values.add("variants", Json::array(std::vector<Json>(variants.begin(), variants.end())));
  replace("unsafe", key_of_kind(device, algorithm.name), values.members());
}

void TuningStore::save_power_point(const opencl::Device& device, const Algorithm& algorithm,
                                   const GpuSettings& point) const {
  Json values = Json::object();
  if (point.power_limit) values.add("power_limit", point.power_limit->amount);
  if (point.core_clock) values.add("core_clock", point.core_clock);
  replace("efficiency", key_of_gpu(device, algorithm.name), values.members());
}

void TuningStore::replace(std::string_view list, const Json& key,
                          const std::vector<Json::Member>& values) const {
  if (path_.empty()) throw std::runtime_error("this user has no folder for a cache");
  update_file(path_, [&] {
    Json file = empty_tuning_file();
    try {
      file = read_tuning_file(path_);
    } catch (const Damaged&) {
      log_.warning("the damaged {} is kept as {}", path_.string(), set_aside(path_));
    }
    std::vector<Json> entries = file[list].items();
    std::erase_if(entries, [&](const Json& it) { return has_key(it, key); });
    if (!values.empty()) entries.push_back(key);
    for (const Json::Member& it : values) entries.back().add(it.key, it.value);
    return file.set(list, Json::array(entries)).pretty() + '\n';
  });
}

}  // namespace sluice
