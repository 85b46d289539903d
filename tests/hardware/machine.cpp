#include "hardware/machine.h"

#include <cstdlib>
#include <fstream>
#include <regex>
#include <sstream>

#include "base/bytes.h"
#include "base/json.h"
#include "platform/files.h"

namespace sluice::test {
namespace {

namespace fs = std::filesystem;

constexpr const char* drivers_own_curve =
    "OD_FAN_CURVE:\n0: 0C 0%\n1: 0C 0%\n2: 0C 0%\n3: 0C 0%\n4: 0C 0%\n"
    "OD_RANGE:\nFAN_CURVE(hotspot temp): 25C 100C\nFAN_CURVE(fan speed): 15% 100%\n";

std::string clock_table_of(const std::string& gpu) {
  if (gpu == "polaris") {
    return "OD_SCLK:\n0:        300MHz        750mV\n1:        600MHz        769mV\n2:        900MHz        "
           "887mV\n"
           "3:       1145MHz       1100mV\n4:       1215MHz       1150mV\n5:       1257MHz       1150mV\n"
           "6:       1300MHz       1150mV\n7:       1366MHz       1150mV\n"
           "OD_MCLK:\n0:        300MHz        750mV\n1:       1000MHz        800mV\n2:       2000MHz        "
           "950mV\n"
           "OD_RANGE:\nSCLK:     300MHz       2000MHz\nMCLK:     300MHz       2250MHz\nVDDC:     750mV       "
           " 1200mV\n";
  }
  if (gpu == "rdna1") {
    return "OD_SCLK:\n0: 800Mhz\n1: 2100Mhz\nOD_MCLK:\n1: 875MHz\n"
           "OD_VDDC_CURVE:\n0: 800MHz 711mV\n1: 1450MHz 801mV\n2: 2100MHz 1191mV\n"
           "OD_RANGE:\nSCLK:     800Mhz       2150Mhz\nMCLK:     625Mhz        950Mhz\n"
           "VDDC_CURVE_SCLK[0]:     800Mhz       2150Mhz\n";
  }
  // The files of real GPUs have such runs of NUL bytes.
  const std::string other_rows = "OD_MCLK:\n0: 97Mhz\n1: 1000MHz\n" + std::string(90, '\0') +
                                 "OD_VDDGFX_OFFSET:\n-50mV\n" + std::string(300, '\0') +
                                 "OD_RANGE:\nMCLK:     674Mhz       1075Mhz\n";
  const std::string end(1100, '\0');
  if (gpu == "rdna4")
    return "OD_SCLK_OFFSET:\n0Mhz\n" + other_rows + "SCLK_OFFSET:    -500Mhz       1000Mhz\n" + end;
  return "OD_SCLK:\n0: 500Mhz\n1: 2464Mhz\n" + other_rows + "SCLK:     500Mhz       2800Mhz\n" + end;
}

// Puts a command's numbers in the place of a row's. False if the table has no such row.
bool edit_row(std::string& table, const std::string& heading, std::vector<std::string> numbers) {
  static const std::regex number("-?\\d+");
  std::size_t row = table.find(heading);
  if (row == std::string::npos) return false;
  row = table.find('\n', row) + 1;
  const std::size_t end = table.find("OD_", row);
  while (numbers.size() > 1 && row < end && table.compare(row, 2, numbers[0] + ':') != 0)
    row = table.find('\n', row) + 1;
  if (row >= end) return false;
  std::string left = table.substr(row, table.find('\n', row) - row);
  const std::size_t length = left.size();
  std::string edited;
  std::smatch found;
  for (const std::string& value : numbers) {
    if (!std::regex_search(left, found, number)) return false;
    edited += found.prefix().str() + value;
    left = found.suffix();
  }
  table.replace(row, length, edited + left);
  return !std::regex_search(left, number);
}

}  // namespace

Machine::Machine() {
  setenv("SLUICE_SYSROOT", root_.c_str(), 1);
  setenv("XDG_CACHE_HOME", (root_ / "cache").c_str(), 1);
  setenv("SLUICE_GPU_STATE_DIR", (root_ / "state").c_str(), 1);
  // The miner's own search for NVML then finds this one, by its name, and never a real one.
  *static_cast<void (**)()>(Library(STAND_IN_LIBRARY).address("after_each_change")) = [] {
    if (on_change()) on_change()();
  };
}

Machine::~Machine() {
  on_change() = nullptr;
}

std::function<void()>& Machine::on_change() {
  static std::function<void()> hook;
  return hook;
}

void Machine::put(const std::string& folder, const Files& files) const {
  for (const auto& [name, content] : files) {
    const fs::path path = root_ / folder / name;
    fs::create_directories(path.parent_path());
    std::ofstream(root_ / "draft") << content;
    fs::rename(root_ / "draft", path);
  }
}

std::string Machine::get(const std::string& folder, const std::string& name) const {
  return read_file(root_ / folder / name).value_or("absent");
}

void Machine::remove(const std::string& folder, const std::string& name) const {
  fs::remove_all(root_ / folder / name);
}

Machine::Files Machine::everything() const {
  Files files;
  for (const auto& entry : fs::recursive_directory_iterator(root_)) {
    const std::string name = entry.path().lexically_relative(root_);
    if (entry.is_regular_file()) files[name] = get("", name);
  }
  return files;
}

Machine::Files Machine::gpu_state() const {
  Files files = everything();
  std::erase_if(files, [](const auto& it) {
    return it.first.starts_with("cache/") || it.first.starts_with("state/") || it.first == "nvml/calls";
  });
  return files;
}

void Machine::reset_to(const Files& files) const {
  const Files now = everything();
  for (const auto& [name, content] : now) {
    if (!files.contains(name)) remove("", name);
  }
  for (const auto& [name, content] : files) {
    if (!now.contains(name) || now.at(name) != content) put("", {{name, content}});
  }
}

void Machine::install(const std::string& gpu) {
  reset_to({});
  remove("", "sys");
  put("proc/sys/kernel/random", {{"boot_id", "first"}});
  if (gpu.ends_with("geforce")) {
    const Json values = Json::parse(read_file(SLUICE_TESTS_DIR "/gpus/geforce.json").value_or(""));
    for (const auto& [name, value] : values.members()) put(nvml, {{name, value.text()}});
    if (gpu == "old-geforce") put(nvml, {{"old", ""}});
  } else if (gpu == "i915") {
    put(device, {{"hwmon/hwmon6/name", "i915_gt0"}, {"hwmon/hwmon6/energy1_input", "1"}});
    put(hwmon, {{"name", "i915"},
                {"temp1_input", "58000"},
                {"energy1_input", "5000000"},
                {"power1_max", "190000000"},
                {"power1_rated_max", "0"},
                {"fan1_input", "1100"}});
    put(device, {{"drm/card1/gt_max_freq_mhz", "2400"},
                 {"drm/card1/gt_RP0_freq_mhz", "2400"},
                 {"drm/card1/gt_RPn_freq_mhz", "300"},
                 {"drm/card1/gt_act_freq_mhz", "2350"}});
  } else if (gpu == "xe") {
    put(hwmon, {{"name", "xe"},
                {"temp2_label", "pkg"},
                {"temp2_input", "58000"},
                {"temp3_label", "vram"},
                {"temp3_input", "66000"},
                {"energy2_input", "5000000"},
                {"power2_max", "190000000"}});
    put(device, {{"tile0/gt0/freq0/max_freq", "2850"},
                 {"tile0/gt0/freq0/rp0_freq", "2850"},
                 {"tile0/gt0/freq0/act_freq", "2350"}});
  } else {
    put(hwmon, {{"name", "amdgpu"},
                {"temp1_label", "edge"},
                {"temp1_input", "58000"},
                {"temp1_crit", "94000"},
                {gpu < "rdna3" ? "power1_average" : "power1_input", "121000000"},
                {"power1_cap", "203000000"},
                {"power1_cap_min", "0"},
                {"power1_cap_max", "233000000"},
                {"power1_cap_default", "200000000"},
                {"freq1_input", "1250000000"},
                {"freq2_input", "1000000000"},
                {"pwm1_enable", "2"},
                {"pwm1", "102"}});
    if (gpu != "polaris") {
      put(hwmon, {{"temp2_label", "junction"},
                  {"temp2_input", "71000"},
                  {"temp2_crit", "110000"},
                  {"temp1_crit", "100000"},
                  {"temp1_emergency", "105000"},
                  {"temp2_emergency", "115000"},
                  {"temp3_emergency", "105000"},
                  {"temp3_label", "mem"},
                  {"temp3_input", "66000"},
                  {"temp3_crit", "100000"}});
    }
    stock_clocks_ = clock_table_of(gpu);
    Files tables{{"pp_od_clk_voltage", stock_clocks_}};
    if (gpu >= "rdna3") {
      tables["gpu_od/fan_ctrl/fan_curve"] = drivers_own_curve;
      tables["gpu_od/fan_ctrl/fan_zero_rpm_enable"] =
          "FAN_ZERO_RPM_ENABLE:\n1\nOD_RANGE:\nZERO_RPM_ENABLE: 0 1\n";
    }
    for (const auto& [name, table] : tables) put(device, {{name, table}, {name + ".committed", table}});
    put(device, {{"power_dpm_force_performance_level", "auto"}, {"gpu_busy_percent", "99"}});
  }
}

std::shared_ptr<GpuDriver> Machine::open() {
  return open_gpu(address, [this](const fs::path& path, const std::string& line) {
    const std::error_code error = write_error ? write_error : write_as_kernel(path, line);
    if (on_change()) on_change()();
    return error;
  });
}

// An overdrive table shows each edit at once, and the GPU gets them with "c": here, as NAME.committed.
std::error_code Machine::write_as_kernel(const fs::path& path, const std::string& line) const {
  const auto refused = std::make_error_code(std::errc::invalid_argument);
  const std::string name = path.lexically_relative(root_);
  if (!fs::exists(path)) return refused;
  if (!fs::exists(path.string() + ".committed")) {
    if (name.ends_with("pwm1") && get(hwmon, "pwm1_enable") != "1") return refused;
    if (name.ends_with("pwm1_enable") && line == "2") put(hwmon, {{"pwm1", "102"}});
    put("", {{name, line}});
    return {};
  }
  std::string table = line == "r" ? drivers_own_curve : get("", name);
  std::istringstream stream(line);
  std::vector<std::string> words{std::istream_iterator<std::string>(stream), {}};
  std::string heading = "FAN_";
  if (name.ends_with("pp_od_clk_voltage")) {
    if (get(device, "power_dpm_force_performance_level") != "manual") return refused;
    if (line == "r") table = stock_clocks_;
    heading = words[0] == "s" ? "OD_SCLK" : "OD_MCLK";
    words.erase(words.begin());
  }
  if (line == "c") put("", {{name + ".committed", table}});
  if (line != "c" && line != "r" && !edit_row(table, heading, words)) return refused;
  put("", {{name, table}});
  return {};
}

}  // namespace sluice::test
