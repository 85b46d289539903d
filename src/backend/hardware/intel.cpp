// Intel's GPUs on Linux, through the files of the i915 and xe drivers.
#include <algorithm>
#include <utility>

#include "backend/hardware/sysfs.h"
#include "base/clock.h"
#include "platform/folders.h"

namespace sluice {
namespace {

class IntelGpu : public SysfsGpu {
 public:
  using SysfsGpu::SysfsGpu;

  SensorReading read() override {
    SensorReading reading = SysfsGpu::read();
    reading.watts = watts_since_last_reading();
    const auto limit = read_number(file_of(Knob::power_limit), 1e-6);
    reading.power_limit = limit > 0.0 ? limit : std::nullopt;  // Zero turns it off.
    reading.core_mhz = read_number(frequency_file("act", "act"));
    return reading;
  }

  KnobRange range(Knob knob) const override {
    if (knob == Knob::core_clock) {
      return {rounded(read_number(frequency_file("RPn", "rpn"))).value_or(1),
              static_cast<int>(read_integer(frequency_file("RP0", "rp0")))};
    }
    if (knob != Knob::power_limit)
      throw ControlRefused("Intel's driver takes only power_limit and core_clock");
    // The driver names no range, and clamps what it is given.
    const auto now = static_cast<int>(read_integer(file_of(knob)) / 1'000'000);
    const auto rated = rounded(read_number(hwmon_file({"power1_rated_max", "power2_rated_max"}), 1e-6));
    return rated > 0 ? KnobRange{1, std::max(*rated, now), rated} : KnobRange{1, std::max(now, 500)};
  }

  OldValues read_old_values(Knob knob) const override { return {read_integer(file_of(knob))}; }
  void set(Knob knob, int value) override { write(file_of(knob), value * file_units(knob)); }
  void undo(Knob knob, const OldValues& old) override { write(file_of(knob), old.at(0)); }
  void release_fans_and_clocks() override { set(Knob::core_clock, range(Knob::core_clock).max); }

  std::optional<int> read_back(Knob knob) const override {
    return rounded(read_number(file_of(knob), 1 / static_cast<double>(file_units(knob))));
  }

 private:
  static std::int64_t file_units(Knob knob) { return knob == Knob::power_limit ? 1'000'000 : 1; }

  std::filesystem::path file_of(Knob knob) const {
    return knob == Knob::power_limit ? hwmon_file({"power1_max", "power2_max", "power1_cap"})
                                     : frequency_file("max", "max");
  }

  std::filesystem::path frequency_file(const std::string& in_i915, const std::string& in_xe) const {
    for (const std::filesystem::path& folder : list_folder(device() / "drm")) {
      if (auto file = folder / ("gt_" + in_i915 + "_freq_mhz"); path_exists(file)) return file;
    }
    return device() / "tile0/gt0/freq0" / (in_xe + "_freq");
  }

  // Both drivers count only energy.
  std::optional<double> watts_since_last_reading() {
    const auto joules = read_number(hwmon_file({"energy1_input", "energy2_input"}), 1e-6);
    const auto before = std::exchange(joules_, joules);
    const Seconds time = since(std::exchange(last_reading_, Clock::now()));
    if (!joules || !before || *joules < *before) return std::nullopt;
    return (*joules - *before) / time.count();
  }

  std::optional<double> joules_;
  Clock::time_point last_reading_;
};

}  // namespace

std::unique_ptr<GpuDriver> open_intel_gpu(const std::string& pci_address, SysfsWriter writer) {
  return std::make_unique<IntelGpu>(pci_address, std::move(writer));
}

}  // namespace sluice
