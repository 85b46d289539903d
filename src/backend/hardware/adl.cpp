// AMD's GPUs on Windows, through ADL. sluice only reads their sensors.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "backend/hardware/gpu_driver.h"

namespace sluice {
namespace {

namespace adl {

struct Adapter {
  int size = 0;
  int index = 0;
  std::array<char, 256> id{};
  int bus = 0;
  int device = 0;
  int function = 0;
  int vendor = 0;
  std::array<char, 1292> names{};
};
static_assert(sizeof(Adapter) == 1572);

constexpr int amd = 1002;  // In decimal, unlike everywhere else.

struct Sensors {
  struct Sensor {
    int is_supported = 0;
    int value = 0;
  };
  int size = 0;
  std::array<Sensor, 256> all{};

  std::optional<double> operator[](std::size_t number) const {
    return all.at(number).is_supported ? std::optional<double>(all[number].value) : std::nullopt;
  }
};

}  // namespace adl

class AdlGpu : public GpuDriver {
 public:
  explicit AdlGpu(Library library) : library_(library) {
    using Allocate = void* (*)(int);
    const auto create = library_.function<int(Allocate, int, void**)>("ADL2_Main_Control_Create");
    const Allocate allocate = [](int bytes) { return std::malloc(static_cast<std::size_t>(bytes)); };
    if (!create || create(allocate, 1, &context_) != 0) context_ = nullptr;
  }
  ~AdlGpu() override { call("ADL2_Main_Control_Destroy"); }
  AdlGpu(const AdlGpu&) = delete;
  AdlGpu& operator=(const AdlGpu&) = delete;

  bool find(const std::string& pci_address) {
    int count = 0;
    if (!call("ADL2_Adapter_NumberOfAdapters_Get", &count) || count <= 0) return false;
    std::vector<adl::Adapter> all(static_cast<std::size_t>(count));
    if (!call("ADL2_Adapter_AdapterInfo_Get", all.data(), count * static_cast<int>(sizeof all[0])))
      return false;
    const auto found = std::ranges::find_if(all, [&](const adl::Adapter& it) {
      return it.vendor == adl::amd &&
             pci_address.ends_with(fmt::format(":{:02x}:{:02x}.{:x}", it.bus, it.device, it.function));
    });
    if (found != all.end()) adapter_ = found->index;
    return found != all.end();
  }

  SensorReading read() override {
    if (adl::Sensors it; call("ADL2_New_QueryPMLogData_Get", adapter_, &it) && it[8]) {
      return {.celsius = it[8],
              .junction_celsius = it[27],
              .memory_celsius = it[9],
              .watts = it[73] ? it[73] : it[23],
              .fan_percent = it[15],
              .fan_rpm = it[14],
              .core_mhz = it[1],
              .memory_mhz = it[2],
              .load_percent = it[19]};
    }
    // Before the Radeon VII.
    SensorReading reading;
    int value = 0;
    if (call("ADL2_OverdriveN_Temperature_Get", adapter_, 1, &value)) reading.celsius = value / 1e3;
    if (call("ADL2_Overdrive6_CurrentPower_Get", adapter_, 0, &value)) reading.watts = value / 256.0;
    return reading;
  }

  // ADL names no limits. The firmware holds the hot spot at 110 C, which is therefore normal.
  SensorTemperatures pause_temperatures() const override { return {.junction = 113}; }

  KnobRange range(Knob) const override {
    throw ControlRefused(
        "on Windows, sluice only reads the sensors of AMD GPUs. Set them with AMD's own software");
  }

 private:
  template <class... Arguments>
  bool call(const char* name, Arguments... arguments) const {
    const auto function = library_.function<int(void*, Arguments...)>(name);
    return context_ && function && function(context_, arguments...) == 0;
  }

  Library library_;
  void* context_ = nullptr;
  int adapter_ = 0;
};

}  // namespace

std::unique_ptr<GpuDriver> open_adl_gpu(Library adl, const std::string& pci_address) {
  auto gpu = std::make_unique<AdlGpu>(adl);
  if (!gpu->find(pci_address)) return nullptr;
  return gpu;
}

}  // namespace sluice
