#include "app/reports/gpu_table.h"

#include <algorithm>
#include <map>

#include "app/stats/sensors.h"
#include "base/text.h"

namespace sluice {
namespace {

using Row = std::map<std::string_view, std::string>;  // By heading.
using Headings = std::vector<std::string_view>;

std::string without(std::string text, std::initializer_list<std::string_view> parts) {
  for (const std::string_view part : parts) {
    for (auto at = text.find(part); at != std::string::npos; at = text.find(part))
      text.erase(at, part.size());
  }
  return text;
}

void add_to_cell(std::string& cell, const std::string& text, std::string_view separator) {
  if (!cell.empty() && !text.empty()) cell += separator;
  cell += text;
}

Row row_of(const std::vector<MinedCoin>& coins) {
  const GpuStatus& gpu = *coins.front().gpu;
  Row row{{"", gpu.device->label()},
          {"GPU", std::to_string(gpu.index)},
          {"name", shortened(without(printable(gpu.device->name), {"NVIDIA ", "GeForce ", "AMD ", "Radeon ",
                                                                   "Intel", "(R) ", "(TM)", " Graphics"}),
                             20)}};
  for (const Sensor& sensor : gpu_sensors) {
    if (!sensor.column.empty())
      add_to_cell(row[sensor.column], sensor.text(gpu.reading, trim(sensor.unit) != sensor.column), "/");
  }
  ShareCounts shares;
  for (const auto& [group, status] : coins) {
    const GpuStats stats = group->stats.of(gpu.index);
    const PoolHashrateMeter& meter = stats.meter;
    shares.accepted += stats.shares.accepted;
    shares.invalid += stats.shares.invalid;
    shares.stale += stats.shares.stale;
    add_to_cell(row["coin"], group->coin_name(), "+");
    if (meter.pool()) add_to_cell(row["at the pool"], format_hashrate(*meter.pool()), " + ");
    if (meter.luck() < meter.local())
      add_to_cell(row["luck"], fmt::format("+-{:.0f}%", 100 * *meter.luck() / *meter.local()), " ");
    const std::optional<double> rate = status->halt().empty() ? status->current_rate() : std::nullopt;
    const std::string unknown =
        coins.size() > 1 ? "-" : "";  // It keeps the other coin's figure in its place.
    add_to_cell(row["hashrate"], rate ? format_hashrate(*rate) : unknown, " + ");
    if (gpu.reading.watts > 0.0)
      add_to_cell(row["per watt"], rate ? format_hashrate(*rate / *gpu.reading.watts) : unknown, " + ");
  }
  row["acc/rej/stale"] = fmt::format("{}/{}/{}", shares.accepted, shares.invalid, shares.stale);
  if (std::ranges::none_of(coins, [](const MinedCoin& it) { return it.gpu->halt().empty(); })) {
    row["hashrate"] = gpu.halt().substr(0, gpu.halt().find(':'));
    row["per watt"].clear();
  } else if (gpu.is_building &&
             std::ranges::none_of(coins, [](const MinedCoin& it) { return it.gpu->current_rate() > 0.0; })) {
    row["hashrate"] = "building";
  }
  return row;
}

class GpuTable {
 public:
  explicit GpuTable(const Snapshot& now) : rows_(1) {
    for (const auto& [index, coins] : now.by_gpu()) rows_.push_back(row_of(coins));
    for (const std::string& gpu : now.missing)
      rows_.push_back({{"", "GPU " + gpu}, {"GPU", gpu}, {"hashrate", "missing"}});
    for (std::size_t i = 1; i < rows_.size(); ++i) {
      for (const auto& [heading, text] : rows_[i]) {
        if (!text.empty()) rows_.front()[heading] = heading;
      }
    }
  }

  // "30.10 MH/s" becomes "30.10M", under the heading "H/s".
  void make_compact() {
    constexpr std::size_t longest_name = 12;
    gap_ = 1;
    for (Row& row : rows_) {
      for (auto& [heading, text] : row)
        text = heading == "name" ? shortened(text, longest_name) : without(text, {" ", "H/s"});
    }
    for (const auto& [heading, text] :
         Row{{"hashrate", "H/s"}, {"per watt", "H/J"}, {"acc/rej/stale", "shares"}, {"battery", "batt"}}) {
      if (rows_.front().contains(heading)) rows_.front()[heading] = text;
    }
  }

  bool fits(const Headings& columns, std::size_t width) const {
    return lines(columns).front().size() <= width;
  }

  std::vector<std::string> lines(const Headings& columns) const {
    std::vector<std::string> all(rows_.size());
    for (const std::string_view column : columns) {
      if (!rows_.front().contains(column)) continue;
      const auto cell = [&](const Row& row) -> std::string {
        const auto found = row.find(column);
        return found == row.end() || (found->second.empty() && !column.empty()) ? "-" : found->second;
      };
      std::size_t width = 0;
      for (const Row& row : rows_) width = std::max(width, cell(row).size());
      const bool is_text = column.empty() || column == "name" || column == "coin";
      for (std::size_t i = 0; i < rows_.size(); ++i) {
        if (column != columns.front()) all[i].append(gap_, ' ');
        all[i] += is_text ? fmt::format("{:<{}}", cell(rows_[i]), width)
                          : fmt::format("{:>{}}", cell(rows_[i]), width);
      }
    }
    return all;
  }

 private:
  std::vector<Row> rows_;  // The first has the headings of the columns that are not empty.
  std::size_t gap_ = 2;
};

}  // namespace

std::vector<std::string> full_gpu_table(const Snapshot& now, std::size_t width) {
  const GpuTable table(now);
  std::vector<Headings> parts{now.groups.size() > 1 ? Headings{"", "coin", "hashrate"}
                                                    : Headings{"", "hashrate"}};
  for (const std::string_view column : {"acc/rej/stale", "core", "VRAM", "fan", "power", "battery",
                                        "per watt", "at the pool", "luck", "MHz", "rpm"}) {
    const std::vector<std::string> before = table.lines(parts.back());
    parts.back().push_back(column);
    if (table.fits(parts.back(), width) || table.lines(parts.back()) == before) continue;
    parts.back().pop_back();
    parts.push_back({"", column});
  }
  std::vector<std::string> lines;
  for (const Headings& columns : parts) std::ranges::copy(table.lines(columns), std::back_inserter(lines));
  return lines;
}

std::vector<std::string> short_gpu_table(const Snapshot& now, std::size_t width) {
  GpuTable table(now);
  Headings columns{"GPU", "name",  "coin",    "hashrate", "core",         "VRAM",
                   "fan", "power", "battery", "per watt", "acc/rej/stale"};
  if (!table.fits(columns, width)) table.make_compact();
  for (const std::string_view column :
       {"VRAM", "name", "per watt", "coin", "fan", "battery", "acc/rej/stale"}) {
    if (!table.fits(columns, width)) std::erase(columns, column);
  }
  return table.lines(columns);
}

}  // namespace sluice
