#include "app/commands.h"
#include "backend/tuning/benchmark.h"
#include "base/json.h"
#include "base/text.h"

namespace sluice {
namespace {

constexpr Seconds default_bench_time{10};

Json json_of(const Algorithm& algorithm, const BenchResult& result) {
  Json gpus = Json::array();
  for (const GpuStatus& gpu : result.gpus) {
    if (!result.hashrates.contains(gpu.index)) continue;
    Json row = Json::object({{"index", gpu.index}, {"hashrate", result.hashrates.at(gpu.index)}});
    if (algorithm.dual) {
      row.add("dual_hashrate", result.dual_hashrates.at(gpu.index))
          .add("dual_intensity", gpu.settings.dual_intensity)
          .add("fractions", gpu.dual_fractions
                                ? Json::array({gpu.dual_fractions->first, gpu.dual_fractions->second})
                                : Json());
    }
    gpus.push(row);
  }
  Json json = Json::object({{"algo", algorithm.first().name},
                            {"hashrate", result.total()},
                            {"useful_hashrate", result.effective_hashrate},
                            {"rebuilds", result.effective_hashrate ? Json(result.dag_builds) : Json()},
                            {"watts", result.watts},
                            {"hashes_per_joule", result.hashes_per_joule()},
                            {"paused", result.was_paused},
                            {"checked", result.checked},
                            {"host_cpu", result.host_cpu},
                            {"gpus", gpus}});
  if (!algorithm.dual) return json;
  return json.add("dual_algo", algorithm.dual->name)
      .add("dual_hashrate", result.dual_total())
      .add("dual_useful_hashrate", result.dual_effective_hashrate);
}

// The lines below a coin's total.
std::string details_of(const std::map<std::size_t, double>& hashrates, double total,
                       std::optional<double> effective, const std::string& remark) {
  std::string text;
  if (effective) {
    text = fmt::format("  {:<15} {:>12}   {:.1f}%{}\n", "effective", format_hashrate(*effective),
                       total > 0 ? 100 * *effective / total : 0, remark);
  }
  if (hashrates.size() == 1) return text;
  for (const auto& [index, hashrate] : hashrates)
    text += fmt::format("  GPU {:<11} {:>12}\n", index, format_hashrate(hashrate));
  return text;
}

std::string text_of(const Algorithm& algorithm, const BenchResult& result) {
  std::string text = fmt::format("{:<17} {:>12}   ", algorithm.first().name, format_hashrate(result.total()));
  if (const auto efficiency = result.hashes_per_joule())
    text += fmt::format("{} at {:.0f} W, ", format_efficiency(*efficiency), result.watts.value_or(0));
  text +=
      fmt::format("{} hashes checked, host at {:.1f}% of a core\n", result.checked, 100 * result.host_cpu);
  text += details_of(result.hashrates, result.total(), result.effective_hashrate,
                     algorithm.dag_memory ? fmt::format(", DAG rebuilds: {}", result.dag_builds) : "");
  if (!algorithm.dual) return text;
  return fmt::format(
      "{}+ {:<15} {:>12}   at the same time\n{}", text, algorithm.dual->name,
      format_hashrate(result.dual_total()),
      details_of(result.dual_hashrates, result.dual_total(), result.dual_effective_hashrate, ""));
}

}  // namespace

ExitStatus bench(const App& app) {
  const std::vector<opencl::Device> devices = app.open_devices();
  const auto benchmark = app.make_benchmark(app.log);
  ExitStatus status = ExitStatus::done;
  for (const Algorithm* algorithm : app.chosen_algorithms(devices)) {
    const BenchRequest request{.algorithm = *algorithm,
                               .devices = app.devices_for(*algorithm, devices),
                               .time = app.invocation.seconds.value_or(default_bench_time),
                               .height = app.invocation.height,
                               .job_time = app.invocation.job_time,
                               .jobs = app.invocation.jobs};
    try {
      const BenchResult result = benchmark->run(request);
      if (result.was_paused)
        app.log.warning("{}: a GPU paused meanwhile, which lowers the hashrate", algorithm->name);
      print_result(app.invocation.json ? json_of(*algorithm, result).text() + '\n'
                                       : text_of(*algorithm, result));
    } catch (const NoDeviceError& error) {
      app.log.error("{}", error.what());
      status = ExitStatus::no_device;
    }
  }
  return status;
}

}  // namespace sluice
