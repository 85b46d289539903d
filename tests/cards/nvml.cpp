// A stand-in for NVML. A card is the folder $SLUICE_SYSROOT/nvml/ADDRESS, with dashes for the colons that
// Windows forbids. Each file has a number, so that the settings outlive a process as a real card's do. A
// missing file means "not supported".
//   "denied"   nothing may be set          "old"   it lacks the newer calls
//   "lost"     every call fails            ../down the library does not start
#include <algorithm>
#include <array>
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

fs::path all_cards() {
  const char* const root = std::getenv("SLUICE_SYSROOT");
  return fs::path(root ? root : "/absent") / "nvml";
}

template <class Number>
int get(Card card, const std::string& name, Number* value) {
  if (fs::exists(*card / "lost")) return lost;
  return std::ifstream(*card / name) >> *value ? 0 : not_supported;
}

template <class Number>
int get_range(Card card, const std::string& name, Number* min, Number* max) {
  const int status = get(card, name + "_min", min);
  return status != 0 ? status : get(card, name + "_max", max);
}

int put(Card card, const std::string& name, std::int64_t value) {
  std::int64_t min = 0;
  std::int64_t max = 0;
  if (const int status = get(card, name, &min)) return status;
  if (fs::exists(*card / "denied")) return no_permission;
  if (get_range(card, name, &min, &max) == 0 && (value < min || value > max)) return bad_argument;
  std::ofstream(all_cards() / "draft") << value;
  fs::rename(all_cards() / "draft", *card / name);
  std::ofstream(all_cards() / "calls", std::ios::app) << name << '=' << value << '\n';
  if (after_each_change) after_each_change();
  return 0;
}

int put_lock(Card card, const char* name, unsigned min, unsigned max) {
  return min == max ? put(card, name, max) : bad_argument;
}

std::string clock_named(unsigned type) {
  return type == 0 ? "core" : type == 2 ? "memory" : "other";
}

// The structs are reached as the words that NVML's header gives, so as to share no layout with the miner.
int check_struct(Card card, const int* words, int version) {
  return fs::exists(*card / "old") ? no_such_function : words[0] != version ? wrong_version : 0;
}

}  // namespace

// clang-format off
extern "C" {

int nvmlInit_v2() { return fs::exists(all_cards() / "down") ? no_driver : 0; }
const char* nvmlErrorString(int status) { return status == lost ? "GPU is lost" : "Invalid Argument"; }

int nvmlDeviceGetHandleByPciBusId_v2(const char* address, Card* card) {
  static std::mutex mutex;
  static std::set<fs::path> cards;
  const std::scoped_lock lock(mutex);
  std::string name = address;
  std::ranges::replace(name, ':', '-');
  *card = &*cards.insert(all_cards() / name).first;
  return fs::exists(**card) ? 0 : not_found;
}

int nvmlDeviceGetTemperatureV(Card card, int* words) {
  const int status = check_struct(card, words, 0x0100000C);
  return status != 0 ? status : get(card, "celsius", &words[2]);
}
int nvmlDeviceGetTemperature(Card card, unsigned, unsigned* value) { return get(card, "celsius", value); }
int nvmlDeviceGetTemperatureThreshold(Card card, unsigned kind, unsigned* value) {
  constexpr std::array names{"shutdown", "slowdown", "memory_hottest", "core_hottest"};  // In nvml.h's order.
  return kind < names.size() ? get(card, names.at(kind), value) : bad_argument;
}
int nvmlDeviceGetFieldValues(Card card, int, int* words) {
  words[7] = get(card, words[0] == 82 ? "memory_celsius" : "other", &words[8]);
  return 0;
}
int nvmlDeviceGetPowerUsage(Card card, unsigned* value) { return get(card, "power", value); }
int nvmlDeviceGetUtilizationRates(Card card, unsigned* values) { return get(card, "load", values); }
int nvmlDeviceGetClockInfo(Card card, unsigned type, unsigned* value) { return get(card, clock_named(type), value); }
int nvmlDeviceGetMaxClockInfo(Card card, unsigned type, unsigned* value) { return get(card, clock_named(type) + "_top", value); }
int nvmlDeviceGetCurrentClocksThrottleReasons(Card card, std::uint64_t* bits) { return get(card, "reasons", bits); }

int nvmlDeviceGetPowerManagementLimit(Card card, unsigned* value) { return get(card, "limit", value); }
int nvmlDeviceGetPowerManagementDefaultLimit(Card card, unsigned* value) { return get(card, "limit_default", value); }
int nvmlDeviceGetPowerManagementLimitConstraints(Card card, unsigned* min, unsigned* max) { return get_range(card, "limit", min, max); }
int nvmlDeviceSetPowerManagementLimit(Card card, unsigned value) { return put(card, "limit", value); }

int nvmlDeviceSetGpuLockedClocks(Card card, unsigned min, unsigned max) { return put_lock(card, "core_lock", min, max); }
int nvmlDeviceSetMemoryLockedClocks(Card card, unsigned min, unsigned max) { return put_lock(card, "memory_lock", min, max); }
int nvmlDeviceResetGpuLockedClocks(Card card) { return put(card, "core_lock", 0); }
int nvmlDeviceResetMemoryLockedClocks(Card card) { return put(card, "memory_lock", 0); }

int nvmlDeviceGetClockOffsets(Card card, int* words) {
  const std::string name = clock_named(static_cast<unsigned>(words[1])) + "_offset";
  if (const int status = check_struct(card, words, 0x01000018)) return status;
  if (const int status = get(card, name, &words[3])) return status;
  return get_range(card, name, &words[4], &words[5]);
}
int nvmlDeviceSetClockOffsets(Card card, const int* words) {
  const int status = check_struct(card, words, 0x01000018);
  return status != 0 ? status : put(card, clock_named(static_cast<unsigned>(words[1])) + "_offset", words[3]);
}
int nvmlDeviceGetGpcClkVfOffset(Card card, int* value) { return get(card, "core_offset", value); }
int nvmlDeviceGetMemClkVfOffset(Card card, int* value) { return get(card, "memory_offset", value); }
int nvmlDeviceGetGpcClkMinMaxVfOffset(Card card, int* min, int* max) { return get_range(card, "core_offset", min, max); }
int nvmlDeviceGetMemClkMinMaxVfOffset(Card card, int* min, int* max) { return get_range(card, "memory_offset", min, max); }
int nvmlDeviceSetGpcClkVfOffset(Card card, int value) { return put(card, "core_offset", value); }
int nvmlDeviceSetMemClkVfOffset(Card card, int value) { return put(card, "memory_offset", value); }

// A fan at zero is the driver's.
int nvmlDeviceGetNumFans(Card card, unsigned* count) { return get(card, "fans", count); }
int nvmlDeviceGetFanSpeed(Card card, unsigned* value) { return get(card, "fan", value); }
int nvmlDeviceGetMinMaxFanSpeed(Card card, unsigned* min, unsigned* max) { return get_range(card, "fan", min, max); }
int nvmlDeviceGetTargetFanSpeed(Card card, unsigned fan, unsigned* value) { return get(card, "fan" + std::to_string(fan), value); }
int nvmlDeviceSetFanSpeed_v2(Card card, unsigned fan, unsigned value) { return put(card, "fan" + std::to_string(fan), value); }
int nvmlDeviceSetDefaultFanSpeed_v2(Card card, unsigned fan) { return put(card, "fan" + std::to_string(fan), 0); }
}
// clang-format on
