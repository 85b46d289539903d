#include "app/profit/measurement_store.h"

#include <stdexcept>
#include <system_error>
#include <utility>

#include "backend/tuning/store.h"
#include "base/json.h"
#include "base/text.h"
#include "config/tables.h"
#include "platform/files.h"
#include "platform/folders.h"

namespace sluice {
namespace {

// Throws JsonError for a damaged file, and another runtime_error for one that is to be left alone.
Measurements measurements_in(const std::filesystem::path& path) {
  constexpr std::size_t largest = 16 << 20;
  if (std::error_code denied; !std::filesystem::exists(path, denied) && !denied) return {};
  const Json file = Json::parse(File(path, File::Mode::read).read(largest), Json::Syntax::relaxed);
  if (file["version"].unsigned_integer() > MeasurementStore::format_version)
    throw std::runtime_error("it is from a later version of sluice");
  Measurements all;
  for (const Json& it : file["results"].items()) {
    const Measurement measured{it["hashrate"].number().value_or(0), it["dual_hashrate"].number().value_or(0),
                               it["watts"].number()};
    if (measured.hashrate > 0 && measured.dual_hashrate >= 0 && measured.watts.value_or(1) > 0)
      all[{it["gpu"].scalar(), it["workload"].scalar(), it["setup"].scalar()}] = measured;
  }
  return all;
}

}  // namespace

MeasurementKey measurement_key(const opencl::Device& device, const Workload& workload,
                               const DeviceSettings& settings) {
  const DeviceIdentity& identity = device.identity;
  const Algorithm& algorithm = *workload.algorithm;
  GpuSettings all = settings.for_gpu(identity, algorithm);
  if (const auto saved = device.power_points.find(algorithm.name); saved != device.power_points.end())
    all = all.over(saved->second);
  GpuEntry entry{.settings = device.with_tuning(settings.for_device(identity, algorithm), algorithm),
                 .gpu = all.only_clocks()};
  entry.gpu.power_limit = all.power_limit;
  entry.gpu.duty_cycle = all.duty_cycle;
  std::vector setup{"driver " + printable(device.driver_version)};
  const Json written = config::write_object(config::gpu_table(), entry);
  for (const auto& [key, value] : written.members()) {
    if (!value.is_null() && key != "index" && key != "enabled") setup.push_back(key + ' ' + value.scalar());
  }
  return {fmt::format("{}: {}", identity.pci_address.value_or(device.label()), tuning_key(device)),
          fmt::format("{}, DAG of {} MiB", algorithm.name, workload.dag_bytes() >> 20), join(setup)};
}

MeasurementStore::MeasurementStore(Log log) : log_(std::move(log)) {
  if (const auto folder = cache_folder()) path_ = *folder / "hashrates.json";
}

Measurements MeasurementStore::load() const try {
  return measurements_in(path_);
} catch (const std::runtime_error& error) {
  log_.warning("the hashrates in {} are ignored: {}", path_.string(), error.what());
  return {};
}

void MeasurementStore::save(const Measurements& fresh) const try {
  if (path_.empty()) throw std::runtime_error("this user has no folder for a cache");
  update_file(path_, [&] {
    Measurements all = fresh;
    try {
      all.merge(measurements_in(path_));
    } catch (const JsonError&) {
      // Loading has warned of it.
    }
    Json results = Json::array();
    for (const auto& [key, it] : all) {
      results.push(Json::object({{"gpu", key.gpu},
                                 {"workload", key.workload},
                                 {"setup", key.setup},
                                 {"hashrate", it.hashrate},
                                 {"dual_hashrate", it.dual_hashrate},
                                 {"watts", it.watts}}));
    }
    return Json::object({{"version", format_version}, {"results", results}}).pretty() + '\n';
  });
} catch (const std::runtime_error& error) {
  log_.warning("the hashrates cannot be saved in {}: {}", path_.string(), error.what());
}

}  // namespace sluice
