#include "backend/opencl/search/self_test.h"
#include "app/commands.h"
#include "base/ticker.h"

namespace sluice {
namespace {

bool passes(const App& app, const opencl::Device& device, const Algorithm& algorithm,
            opencl::ProgramCache& cache) {
  const Log log = app.log.named(device.label());
  try {
    const opencl::GpuContext gpu(device, cache, opencl::CacheUse::normal, log);
    const auto searcher = opencl::open_searcher(gpu, app.make_dag_cache(), app.request_for(device, algorithm),
                                                std::nullopt, app.shutdown.stop());
    const Progress progress(log, "running a full batch");
    std::uint32_t hashes = 0;
    // Where a batch is one launch, it grows to its full length in a few steps.
    for (int step = searcher->plan().scratch ? 1 : 7; step > 0; --step) {
      hashes = searcher->next_batch_size();
      const opencl::SelfTest test(*searcher, hashes, std::nullopt);
      searcher->run({test.batch()}, test.guest(), app.shutdown.stop(),
                    [&](const auto& launch) { test.check(launch); });
    }
    print_result(fmt::format("{}: {} passed (batch of {})\n", device.label(), algorithm.name, hashes));
    return true;
  } catch (const std::runtime_error& error) {
    log.write_lines(Level::error, error.what());
    print_result(fmt::format("{}: {} FAILED\n", device.label(), algorithm.name));
    return false;
  }
}

}  // namespace

ExitStatus self_test(const App& app) {
  if (app.invocation.answers) return check_answers(app, *app.invocation.answers);
  const std::vector<opencl::Device> devices = app.open_devices();
  opencl::ProgramCache cache(app.config().devices, app.log);
  bool any_passed = false;
  bool any_failed = false;
  for (const Algorithm* algorithm : app.chosen_algorithms(devices)) {
    for (const opencl::Device& device : app.devices_for(*algorithm, devices)) {
      (passes(app, device, *algorithm, cache) ? any_passed : any_failed) = true;
    }
  }
  if (!any_failed) return ExitStatus::done;
  return any_passed ? ExitStatus::failure : ExitStatus::no_device;
}

}  // namespace sluice
