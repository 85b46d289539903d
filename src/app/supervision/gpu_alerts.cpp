#include "app/supervision/gpu_alerts.h"

#include <utility>

#include "app/stats/sensors.h"
#include "base/text.h"

namespace sluice {

std::vector<Event> GpuAlerts::poll(const std::vector<GpuStatus>& gpus) {
  std::vector<Event> events;
  lost_sensors_.clear();
  for (const GpuStatus& gpu : gpus) {
    const std::string label = gpu.device->label();
    if ((gpu.wrong > 0 || (gpu.dual && gpu.dual->wrong > 0)) && with_wrong_hashes_.insert(gpu.index).second) {
      events.push_back(
          {"wrong-hash",
           label + ": a hash failed the CPU's check, and was not submitted. Is the GPU overclocked?",
           {gpu.index}});
    }
    std::map<std::string_view, bool>& is_readable = is_readable_[gpu.index];
    std::vector<std::string> lost;
    bool is_news = false;
    for (const Sensor& sensor : gpu_sensors) {
      if (sensor.unit != " C") continue;
      if (gpu.reading.*sensor.value) {
        is_readable[sensor.name] = true;
      } else if (is_readable.contains(sensor.name)) {
        is_news |= std::exchange(is_readable[sensor.name], false);
        lost.emplace_back(sensor.name);
      }
    }
    if (!lost.empty()) lost_sensors_[gpu.index] = join(lost);
    if (is_news)
      events.push_back({"sensor-lost", label + ": lost the sensor for " + join(lost), {gpu.index}});
  }
  return events;
}

}  // namespace sluice
