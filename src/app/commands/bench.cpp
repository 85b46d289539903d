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
  for (const auto& [index, rate] : result.rates)
    gpus.push(Json::object({{"index", index}, {"hashrate", rate}}));
  return Json::object({{"algo", algorithm.name},
                       {"hashrate", result.total()},
                       {"useful_hashrate", result.useful_rate},
                       {"rebuilds", result.useful_rate ? Json(result.rebuilds) : Json()},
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
  if (result.useful_rate) {
    text += fmt::format("  {:<15} {:>12}   {:.1f}%", "useful", format_hashrate(*result.useful_rate),
                        100 * *result.useful_rate / result.total());
    text += algorithm.table_memory ? fmt::format(", table rebuilds: {}\n", result.rebuilds) : "\n";
  }
  if (result.rates.size() == 1) return text;
  for (const auto& [index, rate] : result.rates)
    text += fmt::format("  GPU {:<11} {:>12}\n", index, format_hashrate(rate));
  return text;
}

}  // namespace

ExitStatus bench(const App& app) {
  const std::vector<opencl::Device> devices = app.open_devices();
  DeviceSettings settings = app.config().devices;
  settings.pause_on_battery = 0;
  ExitStatus status = ExitStatus::done;
  for (const Algorithm* algorithm : app.chosen_algorithms(devices)) {
    const BenchRequest request{.algorithm = *algorithm,
                               .devices = app.devices_for(*algorithm, devices),
                               .settings = settings,
                               .time = app.invocation.seconds.value_or(default_bench_time),
                               .height = app.invocation.height,
                               .on_hang = [&] { app.shutdown.begin(ExitStatus::no_device); },
                               .job_time = app.invocation.job_time,
                               .jobs = app.invocation.jobs};
    try {
      const BenchResult result = run_benchmark(request, app.log, app.shutdown.stop());
      if (result.was_paused)
        app.log.warning("{}: a GPU paused meanwhile, which lowers the rate", algorithm->name);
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
