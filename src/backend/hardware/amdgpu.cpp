// AMD's GPUs on Linux, through the files of the amdgpu driver.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>
#include <utility>

#include "backend/hardware/sysfs.h"
#include "base/text.h"
#include "platform/files.h"

namespace sluice {
namespace {

// One of the overdrive files: headings such as "OD_SCLK:", each with rows of numbers, and last the limits.
class OverdriveTable {
 public:
  using Row = std::vector<int>;

  explicit OverdriveTable(const std::filesystem::path& path) {
    std::string text = read_file(path).value_or("");
    std::erase(text, '\0');  // From the RX 6000 on, runs of them stand before some headings.
    std::string heading;
    for (const std::string_view untrimmed : split(text, '\n')) {
      const std::string_view line = trim(untrimmed);
      const std::size_t colon = line.find(':');
      if (line.ends_with(':')) {
        heading = line.substr(0, colon);
      } else if (heading == "OD_RANGE" && colon != std::string_view::npos) {
        limits_[std::string(line.substr(0, colon))] = numbers_in(line.substr(colon));
      } else if (const Row row = numbers_in(line); !row.empty()) {
        rows_[heading].push_back(row);
      }
    }
  }

  bool is_empty() const { return rows_.empty(); }

  std::size_t count_rows(const std::string& heading) const {
    return rows_.contains(heading) ? rows_.at(heading).size() : 0;
  }

  const std::vector<Row>& rows(const std::string& heading) const {
    if (count_rows(heading) == 0) throw ControlRefused(not_offered);
    return rows_.at(heading);
  }

  KnobRange range(const std::string& name) const {
    const auto found = limits_.find(name);
    if (found == limits_.end() || found->second.size() != 2) throw ControlRefused(not_offered);
    return {found->second[0], found->second[1]};
  }

 private:
  // The units that follow them vary.
  static Row numbers_in(std::string_view line) {
    Row numbers;
    for (const std::string_view word : split(line, ' ')) {
      const std::string text(word);
      char* end = nullptr;
      const long number = std::strtol(text.c_str(), &end, 10);
      if (end != text.c_str()) numbers.push_back(static_cast<int>(number));
    }
    return numbers;
  }

  std::map<std::string, std::vector<Row>> rows_;
  std::map<std::string, Row> limits_;
};

// A clock is undone by writing its old rows. The driver's own reset would also wipe another tool's voltages.
class AmdgpuGpu : public SysfsGpu {
 public:
  using SysfsGpu::SysfsGpu;

  bool needs_manual_clocks() const override { return true; }

  KnobRange range(Knob knob) const override {
    if (knob == Knob::power_limit) {
      const auto watts = [&](const char* name) { return read_integer(hwmon() / name) / 1'000'000; };
      // To the driver, zero means the default.
      return {std::max(static_cast<int>(watts("power1_cap_min")), 1),
              static_cast<int>(watts("power1_cap_max")),
              rounded(read_number(hwmon() / "power1_cap_default", 1e-6))};
    }
    if (knob == Knob::fan && has_curve()) return OverdriveTable(curve_).range("FAN_CURVE(fan speed)");
    if (knob == Knob::fan) {
      if (!path_exists(hwmon() / "pwm1_enable")) throw ControlRefused(needs_overdrive);
      return {0, 100};
    }
    if (knob == Knob::memory_offset) throw ControlRefused("AMD's driver takes only memory_clock");
    const OverdriveTable table(clocks_);
    if (table.is_empty()) throw ControlRefused(needs_overdrive);
    // Drivers from before spring 2025 show the offset's two limits in place of its value.
    if (knob == Knob::core_offset && table.count_rows("OD_SCLK_OFFSET") > 1)
      throw ControlRefused(
          "this driver does not show the offset, so it could not be undone. Install a newer kernel");
    try {
      return table.range(name_of(knob));
    } catch (const ControlRefused&) {
      if (knob == Knob::memory_clock) throw;
      throw ControlRefused("an RX 9000 takes only core_offset, and older GPUs only core_clock");
    }
  }

  OldValues read_old_values(Knob knob) const override {
    if (knob == Knob::power_limit) return {read_integer(hwmon() / "power1_cap")};
    if (knob == Knob::manual_clocks) {
      const auto found = std::ranges::find(levels, read_trimmed(level_));
      return {found == levels.end() ? 0 : found - levels.begin()};
    }
    if (knob == Knob::fan && !has_curve()) return {};
    OldValues old;
    if (knob == Knob::fan) {
      const OverdriveTable zero_rpm(zero_rpm_);
      old.push_back(zero_rpm.is_empty() ? 0 : zero_rpm.rows("FAN_ZERO_RPM_ENABLE")[0][0]);
      for (const auto& point : curve_points()) old.insert(old.end(), {point.at(1), point.at(2)});
    } else {
      for (const auto& row : clock_rows(knob)) old.push_back(row[mhz_column(row)]);
    }
    return old;
  }

  void set(Knob knob, int value) override {
    if (knob == Knob::power_limit) return write(hwmon() / "power1_cap", value * 1'000'000LL);
    if (knob == Knob::manual_clocks) return write(level_, "manual");
    if (knob == Knob::fan) return has_curve() ? flatten_curve(value) : set_pwm((value * 255 + 50) / 100);
    // Under load the GPU runs at its last level, and no level before that may be higher.
    const auto rows = clock_rows(knob);
    for (const auto& row : rows) {
      if (row[mhz_column(row)] > value || &row == &rows.back()) write_row(knob, row, value);
    }
    write(clocks_, "c");
  }

  std::optional<int> read_back(Knob knob) const override {
    if (knob == Knob::power_limit) return rounded(read_number(hwmon() / "power1_cap", 1e-6));
    if (knob == Knob::fan && has_curve()) return curve_points().back().back();
    // pwm1 tells the speed of the moment, which lags.
    if (knob == Knob::fan || knob == Knob::manual_clocks) return std::nullopt;
    const OverdriveTable::Row last = clock_rows(knob).back();
    return last[mhz_column(last)];
  }

  void undo(Knob knob, const OldValues& old) override {
    if (knob == Knob::power_limit) return write(hwmon() / "power1_cap", old.at(0));
    if (knob == Knob::manual_clocks) return write(level_, levels.at(static_cast<std::size_t>(old.at(0))));
    if (knob == Knob::fan && has_curve()) return restore_curve(old);
    // The old mode is no guide: an idle RX 580 shows the manual one while the driver controls its fan.
    if (knob == Knob::fan) return write(hwmon() / "pwm1_enable", automatic_fan);
    const auto rows = clock_rows(knob);
    for (std::size_t level = rows.size(); level-- > 0;) {
      if (rows[level][mhz_column(rows[level])] != old.at(level)) write_row(knob, rows[level], old[level]);
    }
    write(clocks_, "c");
  }

  void release_fans_and_clocks() override {
    const OldValues default_curve{1, 0, 0};
    if (has_curve() || path_exists(hwmon() / "pwm1_enable")) undo(Knob::fan, default_curve);
    if (read_trimmed(level_) != "manual") return;
    if (path_exists(clocks_)) {
      write(clocks_, "r");
      write(clocks_, "c");
    }
    write(level_, "auto");
  }

 private:
  static constexpr const char* needs_overdrive =
      "this setting needs overdrive. Boot with bit 0x4000 set in amdgpu.ppfeaturemask";
  static constexpr std::int64_t manual_fan = 1;
  static constexpr std::int64_t automatic_fan = 2;
  static constexpr std::array<const char*, 8> levels{
      "auto",        "low", "high", "manual", "profile_standard", "profile_min_sclk", "profile_min_mclk",
      "profile_peak"};

  static std::string name_of(Knob knob) {
    return knob == Knob::core_clock ? "SCLK" : knob == Knob::core_offset ? "SCLK_OFFSET" : "MCLK";
  }

  // A row is "OFFSET", "LEVEL MHZ" or "LEVEL MHZ MILLIVOLTS", and is written as it is read.
  static std::size_t mhz_column(const OverdriveTable::Row& row) { return row.size() > 1 ? 1 : 0; }

  std::vector<OverdriveTable::Row> clock_rows(Knob knob) const {
    return OverdriveTable(clocks_).rows("OD_" + name_of(knob));
  }

  void write_row(Knob knob, OverdriveTable::Row row, std::int64_t mhz) const {
    row[mhz_column(row)] = static_cast<int>(mhz);
    write(clocks_, fmt::format("{} {}", knob == Knob::memory_clock ? 'm' : 's', fmt::join(row, " ")));
  }

  void set_pwm(std::int64_t pwm) const {
    const std::filesystem::path mode = hwmon() / "pwm1_enable";
    write(mode, manual_fan);
    // An RX 7000 or 9000 takes that without effect.
    if (read_integer(mode) != manual_fan) throw ControlError(needs_overdrive);
    write(hwmon() / "pwm1", pwm);
  }

  bool has_curve() const { return path_exists(curve_); }
  std::vector<OverdriveTable::Row> curve_points() const {
    return OverdriveTable(curve_).rows("OD_FAN_CURVE");
  }

  void flatten_curve(int percent) const {
    const KnobRange heat = OverdriveTable(curve_).range("FAN_CURVE(hotspot temp)");
    const int points = static_cast<int>(curve_points().size());
    for (int point = 0; point < points; ++point) {
      const int celsius = heat.min + (heat.max - heat.min) * (point + 1) / points;
      write(curve_, fmt::format("{} {} {}", point, celsius, percent));
    }
    write(curve_, "c");
    set_zero_rpm(0);
  }

  // The driver's own curve reads as zeros, which cannot be written. It also replaces a curve that cannot
  // cool.
  void restore_curve(const OldValues& old) const {
    const bool resets = std::max(old.at(2), old.back()) < lowest_fan_percent;
    if (resets) write(curve_, "r");
    for (std::size_t point = 0; !resets && 2 * point + 2 < old.size(); ++point) {
      write(curve_, fmt::format("{} {} {}", point, old[2 * point + 1], old[2 * point + 2]));
    }
    write(curve_, "c");
    set_zero_rpm(old[0]);
  }

  void set_zero_rpm(std::int64_t stops_when_cool) const {
    if (OverdriveTable(zero_rpm_).is_empty()) return;
    write(zero_rpm_, stops_when_cool);
    write(zero_rpm_, "c");
  }

  const std::filesystem::path level_ = device() / "power_dpm_force_performance_level";
  const std::filesystem::path clocks_ = device() / "pp_od_clk_voltage";
  const std::filesystem::path curve_ = device() / "gpu_od/fan_ctrl/fan_curve";
  const std::filesystem::path zero_rpm_ = device() / "gpu_od/fan_ctrl/fan_zero_rpm_enable";
};

}  // namespace

std::unique_ptr<GpuDriver> open_amdgpu_gpu(const std::string& pci_address, SysfsWriter writer) {
  return std::make_unique<AmdgpuGpu>(pci_address, std::move(writer));
}

}  // namespace sluice
