#include "config/foreign/flags.h"

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <string_view>
#include <utility>
#include "base/errors.h"
#include "base/text.h"
#include "config/commands.h"
#include "config/formats.h"

namespace sluice::config {
namespace {

// What a flag becomes: a flag of sluice, a key of cgminer or xmrig-amd, or one of these.
constexpr std::string_view idle;
constexpr std::string_view hardware = "hardware";
constexpr std::string_view silent = "silent";

struct Row {
  std::string_view names;
  bool has_value;
  std::string_view becomes;
};

// clang-format off
constexpr auto rows = std::to_array<Row>({
    // XMRig and its forks
    {"--opencl", false, silent}, {"--cuda", false, silent}, {"--no-cpu", false, silent}, {"--sni", false, silent},
    {"--no-cache", false, "--opencl-no-cache"}, {"--api-port", true, "--http-port"},
    {"--api-access-token", true, "--http-access-token"}, {"--api-no-restricted", false, "--http-no-restricted"},
    {"--print-platforms", false, "devices"}, {"--opencl-devices", true, "index"}, {"--cuda-devices", true, "index"},
    {"--opencl-launch", true, "launch"}, {"--opencl-strided-index", true, "strided_index"},
    {"--opencl-mem-chunk", true, "mem_chunk"}, {"--opencl-comp-mode", true, idle}, {"--opencl-affinity", true, idle},
    {"--opencl-unroll", true, idle}, {"--donate-level", true, idle}, {"--donate-over-proxy", true, idle},
    {"--health-print-time", true, idle}, {"-t,--cpu-threads", true, idle}, {"-v,--av", true, idle},
    {"--cpu-affinity", true, idle}, {"--cpu-priority", true, idle}, {"--cpu-max-threads-hint", true, idle},
    {"--cpu-memory-pool", true, idle}, {"--cpu-no-yield", false, idle}, {"--max-cpu-usage", true, idle},
    {"--no-huge-pages", false, idle}, {"--huge-pages-jit", false, idle}, {"--asm", true, idle}, {"--safe", false, idle},
    {"--randomx-mode", true, idle}, {"--randomx-init", true, idle}, {"--randomx-1gb-pages", false, idle},
    {"--randomx-no-numa", false, idle}, {"--randomx-no-rdmsr", false, idle}, {"--randomx-wrmsr", true, idle},
    {"--cuda-loader", true, idle}, {"--cuda-bfactor-hint", true, idle}, {"--cuda-bsleep-hint", true, idle},
    {"--no-nvml", false, idle}, {"--no-dmi", false, idle}, {"--no-title", false, idle}, {"--title", true, idle},
    {"--dns-ttl", true, idle}, {"--dns-ipv6", false, idle}, {"--api-ipv6", false, idle},
    {"--pause-on-active", true, idle}, {"-4,--ipv4", false, idle}, {"-6,--ipv6", false, idle},
    // xmr-stak
    {"-C,--poolconf", true, "--config"}, {"--amd", true, "--config"}, {"--nvidia", true, "--config"},
    {"--currency", true, "--algo"}, {"--use-nicehash", false, "--nicehash"}, {"--rigid", true, "--rig-id"},
    {"--tls-url", true, "--url"}, {"-i,--httpd", true, "--http-port"}, {"--amdGpus", true, "index"},
    {"--openCLVendor", true, "--opencl-platform"}, {"--noAMDCache", false, "--opencl-no-cache"},
    {"--h-print-time", true, "--print-time"}, {"--noCPU", false, silent}, {"--noNVIDIA", false, idle},
    // cgminer
    {"-I,--cgminer-intensity", true, "intensity"}, {"-w,--cgminer-worksize", true, "worksize"},
    {"-g,--gpu-threads", true, "gpu-threads"}, {"-d,--device", true, "index"}, {"--temp-cutoff", true, "temp-cutoff"},
    {"--gpu-platform", true, "--opencl-platform"}, {"-T,--text-only", false, "--no-color"},
    {"-D,--debug", false, "--verbose"}, {"-P,--protocol-dump", false, "--verbose"}, {"-n,--ndevs", false, "devices"},
    {"--failover-only", false, silent}, {"-q,--quiet", false, idle}, {"-s,--scan-time", true, idle},
    {"--queue", true, idle}, {"--expiry", true, idle}, {"--api-listen", false, idle}, {"--gpu-engine", true, hardware},
    {"--gpu-memclock", true, hardware}, {"--gpu-fan", true, hardware}, {"--gpu-vddc", true, hardware},
    {"--gpu-powertune", true, hardware}, {"--auto-fan", false, hardware}, {"--auto-gpu", false, hardware},
    {"--temp-target", true, hardware}, {"--temp-overheat", true, hardware}});
// clang-format on

Value flag_with(std::string_view key, Value value) {
  value.key = key;
  return value;
}

// xmrig-amd's parallel lists, with an item for each thread. A list that is too short repeats its last.
void translate_threads(const Value& lists, Translation& to) {
  const std::vector<Value> indexes =
      comma_list(lists.find("index") ? *lists.find("index") : Value::string("0"));
  for (std::size_t number = 0; number < indexes.size(); ++number) {
    Value thread = Value::object();
    for (const Value& list : lists.items) {
      const std::vector<Value> items = comma_list(list);
      const Value& item = items[std::min(number, items.size() - 1)];
      const auto parts = split(item.text, 'x');
      if (list.key != "launch") {
        thread.set(list.key, item);
      } else {
        thread.set("intensity", item.with_text(parts[0]))
            .set("worksize", item.with_text(parts.size() > 1 ? parts[1] : "8"));
      }
    }
    translate_thread(thread.set("index", indexes[number]), Value::string("*"), to);
  }
}

class FlagTranslator {
 public:
  FlagTranslator(CommandLine& line, Remarks& remarks)
      : line_(line), to_{remarks, line.has("--ignore-imported-tuning")} {}

  Value run() {
    for (const Value& flag : std::exchange(line_.flags, {})) {
      const auto row =
          std::ranges::find_if(rows, [&](const Row& it) { return Flag{it.names}.long_name() == flag.key; });
      row == rows.end() ? line_.flags.push_back(flag) : translate(flag, *row);
    }
    if (has_any(xmrig_, {"launch", "strided_index", "mem_chunk"})) {
      translate_threads(xmrig_, to_);
    } else if (!devices_.items.empty()) {
      line_.flags.push_back(flag_with("--devices", devices_));
    }
    Source source(cgminer_, to_.remarks);
    translate_cgminer_gpus(source, to_);
    if (cgminer_.find("intensity") && !line_.has("--algo") && !line_.has("--config")) {
      to_.remarks.notices.emplace_back("-I is cgminer's, so the algorithm is sha256d");
      to_.file.set("algo", Value::string("sha256d"));
    }
    return to_.file;
  }

 private:
  void translate(const Value& flag, const Row& row) {
    const std::string name(row.names.substr(0, row.names.find(',')));
    if (name == "-v")
      to_.remarks.warnings.emplace_back("-v is XMRig's CPU variant here; for cgminer's -v use --vectors");
    if (row.becomes == idle) return to_.remarks.idle.push_back(name);
    if (row.becomes == hardware) return to_.remarks.hardware.push_back(name);
    if (row.becomes == silent) return;
    if (row.becomes.starts_with("--")) return rename(flag, row.becomes);
    Value value = flag;
    value.origin = name;
    if (row.becomes == "devices") {
      line_.words = {"devices"};
    } else if (row.becomes == "index") {
      select(value);
    } else {
      (name.starts_with("--opencl") ? xmrig_ : cgminer_).set(row.becomes, value);
    }
  }

  void rename(const Value& flag, std::string_view ours) {
    if (ours == "--http-port" && whole_of(flag) == 0U) return;  // There, port 0 is off.
    const Value value = ours == "--algo"                             ? algorithm_of_currency(flag)
                        : ours.find("no-") != std::string_view::npos ? Value::boolean(false)
                                                                     : flag;
    line_.flags.push_back(flag_with(ours, value));
    if (flag.key == "--tls-url") line_.flags.push_back(flag_with("--tls", Value::boolean(true)));
  }

  void select(const Value& indexes) {
    if (indexes.origin == "--opencl-devices") xmrig_.set("index", indexes);
    for (Value place : within_platforms(indexes).items) {
      if (indexes.origin == "--cuda-devices") place.text.replace(0, 1, "NVIDIA");
      devices_.items.push_back(place);
    }
  }

  CommandLine& line_;
  Translation to_;
  Value xmrig_ = Value::object();
  Value cgminer_ = Value::object();
  Value devices_ = Value::list();
};

}  // namespace

std::vector<Flag> foreign_flags() {
  std::vector<Flag> flags;
  flags.reserve(rows.size());
  for (const Row& row : rows) flags.push_back({.names = row.names, .argument = row.has_value ? "VALUE" : ""});
  return flags;
}

void check_clashes(const std::vector<std::string>& arguments) {
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::string& flag = arguments[i];
    const std::string next = i + 1 < arguments.size() ? arguments[i + 1] : "-";
    const bool has_value =
        !next.starts_with('-') && std::ranges::count(commands(), next, &CommandInfo::name) == 0;
    const auto refuse = [&](std::string_view meaning, std::string_view advice) {
      throw UsageError(
          fmt::format("{} {}{}; {}", flag, meaning, has_value ? ", but got " + in_quotes(next) : "", advice));
    };
    if ((flag == "-k" || flag == "--keepalive") && has_value) {
      refuse("turns on keepalive and takes no value",
             "for cgminer's -k use --kernel, and for another interval set \"keepalive\" in config.json");
    }
    if (flag == "-v" && !has_value)
      refuse("is XMRig's CPU variant, and needs a value", "use --verbose, or -V for the version");
    if (flag == "-r" && has_value && !parse_whole(next))
      refuse("takes the number of retries", "for xmr-stak's -r use --rig-id");
    if (flag == "-l" && parse_whole(next))
      refuse("takes the name of a log file", "for cgminer's -l use --print-time");
    if (flag == "-O" && has_value && next.find('.') < next.find(':') &&
        parse_whole(split(next, ':').back()) > 1023U && std::ranges::count(arguments, "-u") > 0) {
      refuse("takes USER:PASSWORD, not a pool as in xmr-stak", "give the pool with -o and --tls");
    }
  }
}

Value translate_flags(CommandLine& line, Remarks& remarks) {
  return FlagTranslator(line, remarks).run();
}

}  // namespace sluice::config
