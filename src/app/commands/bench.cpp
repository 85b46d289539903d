#include "app/commands.h"
#include "backend/tuning/benchmark.h"
#include "base/json.h"
#include "base/text.h"

namespace sluice {
namespace {

constexpr Seconds default_bench_time{10};

std::string format_efficiency(double hashes_per_joule) {
  std::string text = format_hashrate(hashes_per_joule);
  text.back() = 'J';
  return text;
}

Json json_of(const Algorithm& algorithm, const BenchResult& result) {
  Json gpus = Json::array();
  for (const auto& [index, hashrate] : result.hashrates)
    gpus.push(Json::object({{"index", index}, {"hashrate", hashrate}}));
  return Json::object({{"algo", algorithm.name},
                       {"hashrate", result.total()},
                       {"useful_hashrate", result.effective_hashrate},
                       {"rebuilds", result.effective_hashrate ? Json(result.dag_builds) : Json()},
                       {"watts", result.watts},
                       {"hashes_per_joule", result.hashes_per_joule()},
                       {"paused", result.was_paused},
                       {"checked", result.checked},
                       {"host_cpu", result.host_cpu},
                       {"gpus", gpus}});
}

std::string text_of(const Algorithm& algorithm, const BenchResult& result) {
  std::string text = fmt::format("{:<17} {:>12}   ", algorithm.name, format_hashrate(result.total()));
  if (const auto efficiency = result.hashes_per_joule())
    text += fmt::format("{} at {:.0f} W, ", format_efficiency(*efficiency), result.watts.value_or(0));
  text +=
      fmt::format("{} hashes checked, host at {:.1f}% of a core\n", result.checked, 100 * result.host_cpu);
  if (result.effective_hashrate) {
    text += fmt::format("  {:<15} {:>12}   {:.1f}%", "effective", format_hashrate(*result.effective_hashrate),
                        100 * *result.effective_hashrate / result.total());
    text += algorithm.dag_memory ? fmt::format(", DAG rebuilds: {}\n", result.dag_builds) : "\n";
  }
  if (result.hashrates.size() == 1) return text;
  for (const auto& [index, hashrate] : result.hashrates)
    text += fmt::format("  GPU {:<11} {:>12}\n", index, format_hashrate(hashrate));
  return text;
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
