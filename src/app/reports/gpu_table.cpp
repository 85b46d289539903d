#include "app/reports/gpu_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

#include "base/text.h"

namespace sluice {
namespace {

constexpr auto headings =
    std::to_array<std::string_view>({"", "group", "rate", "paid", "chance", "ok/stale/bad", "wrong", "errors",
                                     "core", "memory", "fan", "MHz", "power", "per watt", "battery"});

struct Row {
  std::array<std::string, headings.size()> cells;
  std::string state;
};

std::string cell(std::optional<double> value, std::string_view unit) {
  return value ? fmt::format("{:.0f}{}", *value, unit) : "";
}

std::string rate_cell(std::optional<double> rate) {
  return rate ? format_hashrate(*rate) : "";
}

std::string count_cell(std::uint64_t count) {
  return count > 0 ? std::to_string(count) : "";
}

Row row_of(const GroupSnapshot& group, const GpuStatus& gpu) {
  const GpuStats stats = group.stats.of(gpu.index);
  const std::optional<PoolHashrate> pay = stats.earnings.rate();
  const SensorReading& it = gpu.reading;
  const bool hashes = gpu.halt().empty();
  return {
      {gpu.device->label(), group.number(), hashes ? rate_cell(gpu.current_rate()) : "",
       pay ? format_hashrate(pay->paid) : "",
       pay && pay->margin < pay->own ? fmt::format("+-{:.0f}%", 100 * pay->margin / pay->own) : "",
       fmt::format("{}/{}/{}", stats.shares.accepted, stats.shares.stale, stats.shares.invalid),
       count_cell(gpu.wrong), count_cell(gpu.errors), cell(it.celsius, " C"), cell(it.memory_celsius, " C"),
       it.fan_percent ? cell(it.fan_percent, "%") : cell(it.fan_rpm, " rpm"),
       cell(it.core_mhz, "") + (it.memory_mhz ? '/' + cell(it.memory_mhz, "") : ""), cell(it.watts, " W"),
       hashes ? rate_cell(gpu.rate_per_watt()) : "", cell(it.battery_percent, "%")},
      describe_state(gpu)};
}

}  // namespace

std::string describe_state(const GpuStatus& gpu) {
  if (std::string halt = gpu.halt(); !halt.empty()) return halt;
  if (gpu.is_building) return "building";
  const std::string slowed = gpu.slowed();
  return slowed.empty() ? "" : "slowed: " + slowed;
}

std::vector<std::string> gpu_table(const Snapshot& now) {
  std::vector<Row> rows;
  for (const GroupSnapshot& group : now.groups) {
    for (const GpuStatus& gpu : group.gpus) rows.push_back(row_of(group, gpu));
  }
  for (const std::string& gpu : now.missing) rows.push_back({{"GPU " + gpu}, "missing"});

  std::vector<std::string> lines(rows.size() + 1);
  for (std::size_t column = 0; column < headings.size(); ++column) {
    std::size_t width = 0;
    for (const Row& row : rows) width = std::max(width, row.cells[column].size());
    if (width == 0) continue;
    width = std::max(width, headings[column].size());
    const auto add = [&](std::string& line, std::string_view text) {
      line += column == 0 ? fmt::format("{:<{}}", text, width)
                          : fmt::format("  {:>{}}", text.empty() ? "-" : text, width);
    };
    add(lines.front(), headings[column]);
    for (std::size_t row = 0; row < rows.size(); ++row) add(lines[row + 1], rows[row].cells[column]);
  }
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (!rows[row].state.empty()) lines[row + 1] += "  " + rows[row].state;
  }
  return lines;
}

}  // namespace sluice
