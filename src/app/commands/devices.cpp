#include <fmt/format.h>

#include <optional>
#include <string>
#include <vector>

#include "app/commands.h"
#include "backend/hardware/gpu_control.h"
#include "backend/opencl/driver/discovery.h"
#include "backend/opencl/driver/loader.h"
#include "backend/opencl/search/plan.h"
#include "base/json.h"
#include "base/text.h"

namespace sluice {
namespace {

using opencl::Device;

Json json_of(const Device& device) {
  return Json::object({{"index", device.identity.index},
                       {"name", device.name},
                       {"vendor", device.vendor},
                       {"type", device.is_gpu ? "gpu" : "cpu"},
                       {"pci", device.identity.pci_address},
                       {"platform", device.platform_name},
                       {"platform_index", device.identity.platform_index},
                       {"version", device.version},
                       {"driver", device.driver_version},
                       {"opencl_c", device.c_version},
                       {"compute_units", device.compute_units},
                       {"max_work_group", device.max_work_group},
                       {"memory", device.memory},
                       {"max_buffer", device.max_buffer},
                       {"local_memory", device.local_memory},
                       {"unusable", device.unusable.empty() ? Json() : Json(device.unusable)}});
}

std::string text_of(const Device& device) {
  std::vector<std::string> lines{
      fmt::format("{}: {} ({})", device.identity.index, device.name, device.is_gpu ? "GPU" : "not a GPU"),
      fmt::format("   platform {}: {}, driver {}, {}", device.identity.platform_index, device.platform_name,
                  device.driver_version, device.c_version),
      fmt::format("   {} compute units, work-groups of up to {}, {} of local memory", device.compute_units,
                  device.max_work_group, format_size(device.local_memory)),
      fmt::format("   {} of {}, up to {} in one buffer", format_size(device.memory),
                  device.is_gpu ? "VRAM" : "memory", format_size(device.max_buffer))};
  if (const auto& address = device.identity.pci_address) {
    lines.push_back("   PCI address " + *address);
    if (const auto driver = open_gpu(*address)) {
      for (const std::string& range : describe_ranges(*driver)) lines.push_back("   takes " + range);
    }
  }
  if (!device.unusable.empty()) lines.push_back("   cannot mine: " + device.unusable);
  for (std::string& line : lines) line = printable(line);
  return join(lines, "\n") + '\n';
}

// The algorithm of the GPU's own pool, or else of the pool for the remaining GPUs.
const Algorithm& algorithm_for(const Device& device, const Config& config) {
  const Algorithm* found = nullptr;
  for (const PoolSettings& pool : config.network.pools) {
    if (pool.dual) continue;
    if (pool.algorithm && device.identity.is_among(pool.devices)) return *pool.algorithm;
    if (!found && pool.devices.empty()) found = pool.algorithm;
  }
  return found ? *found : config.algorithm ? *config.algorithm : default_algorithm();
}

std::string template_for(const App& app) {
  std::vector<std::string> entries;
  for (const Device& device : app.open_devices()) {
    const Algorithm& algorithm = algorithm_for(device, app.config());
    const KernelSettings values =
        opencl::make_plan(device, algorithm, app.config().devices.flags, app.log).settings();
    const Json entry = Json::object({{"index", device.identity.index},
                                     {"algo", algorithm.name},
                                     // Without scratch memory, the launch time sets the batch.
                                     {"intensity", values.strided_index ? values.intensity : std::nullopt},
                                     {"worksize", values.worksize},
                                     {"strided_index", values.strided_index},
                                     {"mem_chunk", values.mem_chunk},
                                     {"threads", values.threads},
                                     {"vectors", values.vectors},
                                     {"kernel", values.kernel}});
    entries.push_back(fmt::format("  // {}\n  {}", printable(device.name), entry.text()));
  }
  return fmt::format("\"gpus\": [\n{}\n],\n", join(entries, ",\n"));
}

}  // namespace

ExitStatus list_devices(const App& app) {
  const std::vector<Device> devices = opencl::find_devices(app.config().devices, app.log);
  if (app.invocation.gpus_template) {
    print_result(template_for(app));
  } else if (app.invocation.json) {
    Json list = Json::array();
    for (const Device& device : devices) list.push(json_of(device));
    print_result(list.pretty() + '\n');
  } else {
    for (const Device& device : devices) print_result(text_of(device));
  }
  return ExitStatus::done;
}

ExitStatus doctor(const App& app) {
  const std::optional<std::string>& chosen_library = app.config().devices.loader;
  const std::vector<opencl::LoadAttempt> attempts =
      opencl::try_libraries(app.config().devices, true, app.log);
  print_result("OpenCL libraries:\n" + opencl::describe(attempts) + '\n');

  const opencl::LoadAttempt* const best = opencl::best_attempt(attempts, chosen_library);
  const int rank = best ? best->rank() : 0;
  if (rank > 0) print_result(fmt::format("sluice uses {}.\n", printable(best->library)));
  if (rank > 1) {
    print_result("Next, run `sluice self-test`, and then `sluice demo`.\n");
  } else {
    print_result("No GPU can mine. Next:\n" + opencl::next_steps() + '\n');
  }
  return rank > 1 ? ExitStatus::done : ExitStatus::no_device;
}

}  // namespace sluice
