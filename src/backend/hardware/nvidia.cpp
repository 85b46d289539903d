// NVIDIA's GPUs, through NVML.
#include <fmt/format.h>

#include <array>
#include <cstdint>

#include "backend/hardware/gpu_driver.h"
#include "base/text.h"

namespace sluice {
namespace {

namespace nvml {

enum Status { success = 0, not_supported = 3, no_permission = 4, no_such_function = 13, wrong_version = 25 };

constexpr unsigned core_clock = 0;
constexpr unsigned memory_clock = 2;
constexpr unsigned slowdown_threshold = 1;
constexpr unsigned memory_threshold = 2;

struct Offset {
  unsigned version = 0x01000018;
  unsigned type = 0;
  unsigned pstate = 0;
  int mhz = 0;
  int min = 0;
  int max = 0;
};

struct Temperature {
  unsigned version = 0x0100000C;
  unsigned sensor = 0;
  int celsius = 0;
};

struct MemoryTemperature {
  unsigned id = 82;
  unsigned scope = 0;
  std::array<std::int64_t, 2> times{};
  unsigned type = 0;
  int status = not_supported;
  std::array<unsigned, 2> value{};
};

// Whether the older call for the same thing is worth a try.
bool is_too_new(int status) {
  return status == not_supported || status == no_such_function || status == wrong_version;
}

}  // namespace nvml

class NvidiaGpu : public GpuDriver {
 public:
  NvidiaGpu(Library library, void* gpu) : library_(library), gpu_(gpu) {}

  SensorReading read() override {
    SensorReading reading{.watts = get_number("GetPowerUsage", 1e-3),
                          .power_limit = get_number("GetPowerManagementLimit", 1e-3),
                          .fan_percent = get_number("GetFanSpeed", 1),
                          .core_mhz = get_number("GetClockInfo", 1, nvml::core_clock),
                          .memory_mhz = get_number("GetClockInfo", 1, nvml::memory_clock),
                          .slowed = throttle_reasons()};
    nvml::Temperature core;
    reading.celsius =
        call("GetTemperatureV", &core) == 0 ? core.celsius : get_number("GetTemperature", 1, 0U);
    nvml::MemoryTemperature memory;
    if (call("GetFieldValues", 1, &memory) == 0 && memory.status == 0 && memory.value[0] != 0) {
      reading.memory_celsius = memory.value[0];
    }
    std::array<unsigned, 2> load{};
    if (call("GetUtilizationRates", load.data()) == 0) reading.load_percent = load[0];
    return reading;
  }

  SensorTemperatures pause_temperatures() const override {
    return {.core = get_number("GetTemperatureThreshold", 1, nvml::slowdown_threshold),
            .memory = get_number("GetTemperatureThreshold", 1, nvml::memory_threshold)};
  }

  KnobRange range(Knob knob) const override {
    unsigned min = 0;
    unsigned max = 100;
    if (knob == Knob::power_limit) {
      check(call("GetPowerManagementLimitConstraints", &min, &max));
      return {static_cast<int>((min + 999) / 1000), static_cast<int>(max / 1000),
              rounded(get_number("GetPowerManagementDefaultLimit", 1e-3))};
    }
    if (knob == Knob::fan) {
      if (fans() == 0) throw ControlRefused("the driver controls no fan on this GPU");
      call("GetMinMaxFanSpeed", &min, &max);
      return {static_cast<int>(min), static_cast<int>(max)};
    }
    if (is_offset(knob)) {
      const nvml::Offset found = offset(knob);
      if (found.min == found.max) throw ControlRefused(not_offered);  // As on a server's GPU.
      return {found.min, found.max};
    }
    check(call("GetMaxClockInfo", clock_of(knob), &max));
    return {1, static_cast<int>(max)};
  }

  OldValues read_old_values(Knob knob) const override {
    if (is_offset(knob)) return {offset(knob).mhz};
    if (knob != Knob::power_limit) return {};
    unsigned milliwatts = 0;
    check(call("GetPowerManagementLimit", &milliwatts));
    return {milliwatts};
  }

  void set(Knob knob, int value) override {
    const auto amount = static_cast<unsigned>(value);
    if (knob == Knob::power_limit) check(call("SetPowerManagementLimit", 1000 * amount));
    if (knob == Knob::core_clock) check(call("SetGpuLockedClocks", amount, amount));
    if (knob == Knob::memory_clock) check(call("SetMemoryLockedClocks", amount, amount));
    if (knob == Knob::fan) each_fan("SetFanSpeed_v2", amount);
    if (!is_offset(knob)) return;
    nvml::Offset wanted{.type = clock_of(knob), .mhz = value};
    const int status = call("SetClockOffsets", &wanted);
    check(nvml::is_too_new(status) ? call("Set" + old_name_of(knob) + "VfOffset", value) : status);
  }

  std::optional<int> read_back(Knob knob) const override {
    if (knob == Knob::power_limit) return rounded(get_number("GetPowerManagementLimit", 1e-3));
    if (knob == Knob::fan) return rounded(get_number("GetTargetFanSpeed", 1, 0U));
    // Some drivers read every offset as zero, and none tells of a lock.
    const int mhz = is_offset(knob) ? offset(knob).mhz : 0;
    return mhz != 0 ? std::optional(mhz) : std::nullopt;
  }

  void undo(Knob knob, const OldValues& old) override {
    if (knob == Knob::power_limit) check(call("SetPowerManagementLimit", static_cast<unsigned>(old.at(0))));
    if (knob == Knob::core_clock) check(call("ResetGpuLockedClocks"));
    if (knob == Knob::memory_clock) check(call("ResetMemoryLockedClocks"));
    if (knob == Knob::fan) each_fan("SetDefaultFanSpeed_v2");
    if (is_offset(knob)) set(knob, static_cast<int>(old.at(0)));
  }

  // Older GPUs have no clock locks, and those of servers no fans.
  void release_fans_and_clocks() override {
    call("ResetGpuLockedClocks");
    call("ResetMemoryLockedClocks");
    if (get_number("GetNumFans", 1)) undo(Knob::fan, {});
  }

 private:
  static bool is_offset(Knob knob) { return knob == Knob::core_offset || knob == Knob::memory_offset; }

  static unsigned clock_of(Knob knob) {
    return knob == Knob::core_clock || knob == Knob::core_offset ? nvml::core_clock : nvml::memory_clock;
  }

  static std::string old_name_of(Knob knob) { return knob == Knob::core_offset ? "GpcClk" : "MemClk"; }

  template <class... Arguments>
  int call(const std::string& name, Arguments... arguments) const {
    const auto function = library_.function<int(void*, Arguments...)>(("nvmlDevice" + name).c_str());
    return function ? function(gpu_, arguments...) : nvml::no_such_function;
  }

  // For the many calls whose last argument receives a number.
  template <class... Arguments>
  std::optional<double> get_number(const char* name, double scale, Arguments... arguments) const {
    unsigned value = 0;
    return call(name, arguments..., &value) == 0 ? std::optional(value * scale) : std::nullopt;
  }

  void check(int status) const {
    if (status == nvml::success) return;
    if (status == nvml::no_permission) throw ControlRefused(needs_root);
    if (nvml::is_too_new(status)) throw ControlRefused(not_offered);
    const auto text = library_.function<const char*(int)>("nvmlErrorString");
    throw ControlError(fmt::format("the driver answers: {} ({})", text ? text(status) : "error", status));
  }

  nvml::Offset offset(Knob knob) const {
    nvml::Offset found{.type = clock_of(knob)};
    int status = call("GetClockOffsets", &found);
    if (nvml::is_too_new(status)) {
      check(call("Get" + old_name_of(knob) + "VfOffset", &found.mhz));
      status = call("Get" + old_name_of(knob) + "MinMaxVfOffset", &found.min, &found.max);
    }
    check(status);
    return found;
  }

  unsigned fans() const {
    unsigned count = 0;
    check(call("GetNumFans", &count));
    return count;
  }

  template <class... Arguments>
  void each_fan(const char* name, Arguments... arguments) const {
    for (unsigned fan = 0, count = fans(); fan < count; ++fan) {
      const int status = call(name, fan, arguments...);
      if (status != 0 && fan > 0)
        throw ControlError(fmt::format("the driver refuses fan {} with error {}", fan, status));
      check(status);
    }
  }

  std::string throttle_reasons() const {
    std::uint64_t bits = 0;
    if (call("GetCurrentClocksEventReasons", &bits) != 0) call("GetCurrentClocksThrottleReasons", &bits);
    std::vector<std::string> reasons;
    if (bits & 0x4) reasons.emplace_back("power limit");
    if (bits & 0x60) reasons.emplace_back("heat");
    if (bits & 0x80) reasons.emplace_back("power supply");
    if (bits & 0x8 && !(bits & 0xC0)) reasons.emplace_back("hardware");
    return join(reasons);
  }

  Library library_;
  void* gpu_;
};

}  // namespace

std::unique_ptr<GpuDriver> open_nvidia_gpu(Library nvml, const std::string& pci_address) {
  const auto start = nvml.function<int()>("nvmlInit_v2");
  const auto find = nvml.function<int(const char*, void**)>("nvmlDeviceGetHandleByPciBusId_v2");
  void* gpu = nullptr;
  if (!start || !find || start() != 0 || find(pci_address.c_str(), &gpu) != 0) return nullptr;
  return std::make_unique<NvidiaGpu>(nvml, gpu);
}

}  // namespace sluice
