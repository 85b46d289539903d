#include "app/commands.h"
#include "backend/opencl/search/self_test.h"

namespace sluice {
namespace {

void hash_on_cpu(const App& app, const Algorithm& algorithm, std::uint64_t height) {
  const auto hasher = algorithm.make_hasher(algorithm);
  hasher->share_caches(opencl::light_caches_for(app.config().devices));
  for (const Bytes& input : app.invocation.inputs) {
    if (app.shutdown.stop().requested()) return;
    print_result(algorithm.text_of(hasher->hash(input, height)) + '\n');
  }
}

void hash_on_device(const App& app, const Algorithm& algorithm, std::uint64_t height) {
  const opencl::Device device = app.devices_for(algorithm, app.open_devices()).front();
  opencl::ProgramCache cache(app.config().devices, app.log);
  const opencl::GpuContext gpu(device, cache, opencl::CacheUse::normal, app.log);
  const auto searcher = opencl::open_searcher(gpu, app.make_dag_cache(),
                                              opencl::for_single_hashes(app.request_for(device, algorithm)),
                                              height, app.shutdown.stop());
  std::vector<opencl::Batch> batches;
  batches.reserve(app.invocation.inputs.size());
  for (const Bytes& input : app.invocation.inputs) batches.push_back({.input = input, .height = height});
  searcher->run(std::move(batches), std::nullopt, app.shutdown.stop(), [&](const opencl::Finished& launch) {
    if (!launch.result) return;
    const opencl::BatchResult& result = *launch.result;
    if (!result.probe) throw NoDeviceError(device.label() + " gave no result");
    print_result(algorithm.text_of(result.probe->digest) + '\n');
  });
}

}  // namespace

ExitStatus hash(const App& app) {
  const std::uint64_t height = app.invocation.height.value_or(0);
  (app.invocation.cpu ? hash_on_cpu : hash_on_device)(app, *app.config().algorithm, height);
  return ExitStatus::done;
}

}  // namespace sluice
