// A stand-in for NVML. A GPU is the folder $SLUICE_SYSROOT/nvml/ADDRESS, with dashes for the colons that
// Windows forbids. Each file has a number, so that the settings outlive a process as a real GPU's do. A
// missing file means "not supported".
//   "denied"   nothing may be set          "old"   it lacks the newer calls
//   "lost"     every call fails            ../down the library does not start
//   "model"    the files "core", "power" and "pace" follow the power limit and the clock lock
//   "unstable" below this clock, the file "offset" is 1, which makes the shim's hashes wrong
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <mutex>
#include <set>
#include <string>

extern "C" {
void (*after_each_change)() = nullptr;  // NOLINT(*-non-const-global-variables): a test's way in
}

namespace {

namespace fs = std::filesystem;
using Card = const fs::path*;

enum { bad_argument = 2, not_supported = 3, no_permission = 4, not_found = 6, no_driver = 9 };
enum { no_such_function = 13, lost = 15, wrong_version = 25 };

fs::path all_gpus() {
  const char* const root = std::getenv("SLUICE_SYSROOT");
  return fs::path(root ? root : "/absent") / "nvml";
}

template <class Number>
int get(Card gpu, const std::string& name, Number* value) {
  if (fs::exists(*gpu / "lost")) return lost;
  return std::ifstream(*gpu / name) >> *value ? 0 : not_supported;
}

template <class Number>
int get_range(Card gpu, const std::string& name, Number* min, Number* max) {
  const int status = get(gpu, name + "_min", min);
  return status != 0 ? status : get(gpu, name + "_max", max);
}

void store(Card gpu, const std::string& name, std::int64_t value) {
  std::ofstream(*gpu / "draft") << value;
  fs::rename(*gpu / "draft", *gpu / name);
}

// The GPU draws 100 W, and 200 W more at 2000 MHz, by the cube of the clock. Its hashrate grows with the
// clock up to 1200 MHz, where the memory limits it.
void follow_model(Card gpu) {
  double limit = 0, lock = 0, unstable = 0;
  get(gpu, "limit", &limit);
  get(gpu, "core_lock", &lock);
  get(gpu, "unstable", &unstable);
  const double mhz = std::min(2000 * std::cbrt((limit / 1000 - 100) / 200), lock > 0 ? lock : 2000);
  store(gpu, "offset", mhz < unstable ? 1 : 0);
  store(gpu, "pace", std::lround(20 * std::min(mhz, 1200.0)));
  store(gpu, "power", std::lround(1000 * (100 + 200 * std::pow(mhz / 2000, 3))));
  store(gpu, "core", std::lround(mhz));
}

int put(Card gpu, const std::string& name, std::int64_t value) {
  std::int64_t min = 0;
  std::int64_t max = 0;
  if (const int status = get(gpu, name, &min)) return status;
  if (fs::exists(*gpu / "denied")) return no_permission;
  if (get_range(gpu, name, &min, &max) == 0 && (value < min || value > max)) return bad_argument;
  store(gpu, name, value);
  if (fs::exists(*gpu / "model")) follow_model(gpu);
  std::ofstream(all_gpus() / "calls", std::ios::app) << name << '=' << value << '\n';
  if (after_each_change) after_each_change();
  return 0;
}

int put_lock(Card gpu, const char* name, unsigned min, unsigned max) {
  return min == max ? put(gpu, name, max) : bad_argument;
}

std::string clock_named(unsigned type) {
  return type == 0 ? "core" : type == 2 ? "memory" : "other";
}

// The structs are reached as the words that NVML's header gives, so as to share no layout with the miner.
int check_struct(Card gpu, const int* words, int version) {
  return fs::exists(*gpu / "old") ? no_such_function : words[0] != version ? wrong_version : 0;
}

}  // namespace

// clang-format off
extern "C" {

int nvmlInit_v2() { return fs::exists(all_gpus() / "down") ? no_driver : 0; }
const char* nvmlErrorString(int status) { return status == lost ? "GPU is lost" : "Invalid Argument"; }

int nvmlDeviceGetHandleByPciBusId_v2(const char* address, Card* gpu) {
  static std::mutex mutex;
  static std::set<fs::path> gpus;
  const std::scoped_lock lock(mutex);
  std::string name = address;
  std::ranges::replace(name, ':', '-');
  *gpu = &*gpus.insert(all_gpus() / name).first;
  return fs::exists(**gpu) ? 0 : not_found;
}

int nvmlDeviceGetTemperatureV(Card gpu, int* words) {
  const int status = check_struct(gpu, words, 0x0100000C);
  return status != 0 ? status : get(gpu, "celsius", &words[2]);
}
int nvmlDeviceGetTemperature(Card gpu, unsigned, unsigned* value) { return get(gpu, "celsius", value); }
int nvmlDeviceGetTemperatureThreshold(Card gpu, unsigned kind, unsigned* value) {
  constexpr std::array names{"shutdown", "slowdown", "memory_hottest", "core_hottest"};  // In nvml.h's order.
  return kind < names.size() ? get(gpu, names.at(kind), value) : bad_argument;
}
int nvmlDeviceGetFieldValues(Card gpu, int, int* words) {
  words[7] = get(gpu, words[0] == 82 ? "memory_celsius" : "other", &words[8]);
  return 0;
}
int nvmlDeviceGetPowerUsage(Card gpu, unsigned* value) { return get(gpu, "power", value); }
int nvmlDeviceGetUtilizationRates(Card gpu, unsigned* values) { return get(gpu, "load", values); }
int nvmlDeviceGetClockInfo(Card gpu, unsigned type, unsigned* value) { return get(gpu, clock_named(type), value); }
int nvmlDeviceGetMaxClockInfo(Card gpu, unsigned type, unsigned* value) { return get(gpu, clock_named(type) + "_top", value); }
int nvmlDeviceGetCurrentClocksThrottleReasons(Card gpu, std::uint64_t* bits) { return get(gpu, "reasons", bits); }

int nvmlDeviceGetPowerManagementLimit(Card gpu, unsigned* value) { return get(gpu, "limit", value); }
int nvmlDeviceGetPowerManagementDefaultLimit(Card gpu, unsigned* value) { return get(gpu, "limit_default", value); }
int nvmlDeviceGetPowerManagementLimitConstraints(Card gpu, unsigned* min, unsigned* max) { return get_range(gpu, "limit", min, max); }
int nvmlDeviceSetPowerManagementLimit(Card gpu, unsigned value) { return put(gpu, "limit", value); }

int nvmlDeviceSetGpuLockedClocks(Card gpu, unsigned min, unsigned max) { return put_lock(gpu, "core_lock", min, max); }
int nvmlDeviceSetMemoryLockedClocks(Card gpu, unsigned min, unsigned max) { return put_lock(gpu, "memory_lock", min, max); }
int nvmlDeviceResetGpuLockedClocks(Card gpu) { return put(gpu, "core_lock", 0); }
int nvmlDeviceResetMemoryLockedClocks(Card gpu) { return put(gpu, "memory_lock", 0); }

int nvmlDeviceGetClockOffsets(Card gpu, int* words) {
  const std::string name = clock_named(static_cast<unsigned>(words[1])) + "_offset";
  if (const int status = check_struct(gpu, words, 0x01000018)) return status;
  if (const int status = get(gpu, name, &words[3])) return status;
  return get_range(gpu, name, &words[4], &words[5]);
}
int nvmlDeviceSetClockOffsets(Card gpu, const int* words) {
  const int status = check_struct(gpu, words, 0x01000018);
  return status != 0 ? status : put(gpu, clock_named(static_cast<unsigned>(words[1])) + "_offset", words[3]);
}
int nvmlDeviceGetGpcClkVfOffset(Card gpu, int* value) { return get(gpu, "core_offset", value); }
int nvmlDeviceGetMemClkVfOffset(Card gpu, int* value) { return get(gpu, "memory_offset", value); }
int nvmlDeviceGetGpcClkMinMaxVfOffset(Card gpu, int* min, int* max) { return get_range(gpu, "core_offset", min, max); }
int nvmlDeviceGetMemClkMinMaxVfOffset(Card gpu, int* min, int* max) { return get_range(gpu, "memory_offset", min, max); }
int nvmlDeviceSetGpcClkVfOffset(Card gpu, int value) { return put(gpu, "core_offset", value); }
int nvmlDeviceSetMemClkVfOffset(Card gpu, int value) { return put(gpu, "memory_offset", value); }

// A fan at zero is the driver's.
int nvmlDeviceGetNumFans(Card gpu, unsigned* count) { return get(gpu, "fans", count); }
int nvmlDeviceGetFanSpeed(Card gpu, unsigned* value) { return get(gpu, "fan", value); }
int nvmlDeviceGetMinMaxFanSpeed(Card gpu, unsigned* min, unsigned* max) { return get_range(gpu, "fan", min, max); }
int nvmlDeviceGetTargetFanSpeed(Card gpu, unsigned fan, unsigned* value) { return get(gpu, "fan" + std::to_string(fan), value); }
int nvmlDeviceSetFanSpeed_v2(Card gpu, unsigned fan, unsigned value) { return put(gpu, "fan" + std::to_string(fan), value); }
int nvmlDeviceSetDefaultFanSpeed_v2(Card gpu, unsigned fan) { return put(gpu, "fan" + std::to_string(fan), 0); }
}
// clang-format on
