// The table of GPUs in the periodic report, and the list of their sensors.
#include <algorithm>

#include "app/reports/report.h"
#include "app/stats/sensors.h"
#include "base/text.h"

namespace sluice {
namespace {

struct Cell {
  std::string_view heading;
  std::string text;
};

std::string hashrate_text(std::optional<double> rate) {
  return rate ? format_hashrate(*rate) : "";
}

std::string sensor_text(const GpuStatus& gpu, const Sensor& sensor, bool has_unit = true) {
  const std::optional<double> value = gpu.reading.*sensor.value;
  return value ? fmt::format("{:.0f}{}", *value, has_unit ? sensor.unit : "") : "";
}

// Why a GPU is paused, idle or throttled. Empty if it is none of these.
std::string describe_state(const GpuStatus& gpu) {
  if (std::string halt = gpu.halt(); !halt.empty()) return halt;
  if (gpu.is_building) return "building";
  return gpu.slowed().empty() ? "" : "throttled: " + gpu.slowed();
}

std::vector<Cell> cells_of(const GroupSnapshot& group, const GpuStatus& gpu) {
  const GpuStats stats = group.stats.of(gpu.index);
  const PoolHashrateMeter& meter = stats.meter;
  const bool is_mining = gpu.halt().empty();
  std::vector<Cell> cells{
      {"", gpu.device->label()},
      {"group", group.number()},
      {"hashrate", is_mining ? hashrate_text(gpu.current_rate()) : ""},
      {"at the pool", hashrate_text(meter.pool())},
      {"luck",
       meter.luck() < meter.local() ? fmt::format("+-{:.0f}%", 100 * *meter.luck() / *meter.local()) : ""},
      {"acc/rej/stale",
       fmt::format("{}/{}/{}", stats.shares.accepted, stats.shares.invalid, stats.shares.stale)},
      {"wrong", gpu.wrong > 0 ? std::to_string(gpu.wrong) : ""},
      {"errors", gpu.errors > 0 ? std::to_string(gpu.errors) : ""}};
  for (const Sensor& sensor : gpu_sensors) {
    if (sensor.column.empty()) continue;
    if (cells.back().heading != sensor.column) cells.push_back({sensor.column});
    const std::string text = sensor_text(gpu, sensor, trim(sensor.unit) != sensor.column);
    cells.back().text += cells.back().text.empty() || text.empty() ? text : '/' + text;
  }
  cells.push_back({"per watt", is_mining ? hashrate_text(gpu.rate_per_watt()) : ""});
  return cells;
}

}  // namespace

std::vector<std::string> gpu_table(const Snapshot& now) {
  std::vector<std::vector<Cell>> rows;
  std::vector<std::string> states;
  for (const GroupSnapshot& group : now.groups) {
    for (const GpuStatus& gpu : group.gpus) {
      rows.push_back(cells_of(group, gpu));
      states.push_back(describe_state(gpu));
    }
  }
  const std::size_t columns = rows.empty() ? 1 : rows.front().size();
  for (const std::string& gpu : now.missing) {
    rows.emplace_back(columns).front().text = "GPU " + gpu;
    states.emplace_back("missing");
  }

  std::vector<std::string> lines(rows.size() + 1);
  for (std::size_t column = 0; column < columns; ++column) {
    std::size_t width = 0;
    for (const auto& row : rows) width = std::max(width, row[column].text.size());
    if (width == 0) continue;
    width = std::max(width, rows[0][column].heading.size());
    const auto add = [&](std::string& line, std::string_view text) {
      line += column == 0 ? fmt::format("{:<{}}", text, width)
                          : fmt::format("  {:>{}}", text.empty() ? "-" : text, width);
    };
    add(lines.front(), rows[0][column].heading);
    for (std::size_t row = 0; row < rows.size(); ++row) add(lines[row + 1], rows[row][column].text);
  }
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (!states[row].empty()) lines[row + 1] += "  " + states[row];
  }
  return lines;
}

void report_sensors(const Log& log, const Snapshot& now, Level level) {
  for (const GroupSnapshot& group : now.groups) {
    if (group.is_dual) continue;
    for (const GpuStatus& gpu : group.gpus) {
      std::vector<std::string> parts;
      for (const Sensor& sensor : gpu_sensors) {
        if (gpu.reading.*sensor.value)
          parts.push_back(fmt::format("{} {}", sensor.name, sensor_text(gpu, sensor)));
      }
      if (parts.empty()) parts.emplace_back("no temperature or other sensor can be read");
      if (const auto rate = gpu.rate_per_watt()) parts.push_back(format_hashrate(*rate) + " per watt");
      if (const std::string state = describe_state(gpu); !state.empty()) parts.push_back(state);
      log.write(level, fmt::format("{}GPU {}: {}", group.prefix(), gpu.index, join(parts)));
    }
  }
}

}  // namespace sluice
