#include "config/import/flags.h"

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <string_view>
#include <utility>
#include "base/errors.h"
#include "base/text.h"
#include "config/commands.h"
#include "config/formats.h"
#include "config/import/miners.h"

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
    // Many miners
    {"--pool", true, "--url"}, {"--wallet", true, "--user"}, {"--password", true, "--pass"},
    {"--without-vendor", true, "vendor"},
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

// xmrig-amd's parallel lists, with an item for each thread. A list that is too short repeats its last.
void translate_threads(const Json& lists, Translation& to) {
  const std::vector<Json> indexes = comma_list(lists.find("index") ? *lists.find("index") : Json("0"));
  for (std::size_t number = 0; number < indexes.size(); ++number) {
    Json thread = Json::object();
    for (const auto& [key, list] : lists.members()) {
      const std::vector<Json> items = comma_list(list);
      const Json& item = items[std::min(number, items.size() - 1)];
      const auto parts = split(item.scalar(), 'x');
      if (key != "launch") {
        thread.set(key, item);
      } else {
        thread.set("intensity", item.with_text(parts[0]))
            .set("worksize", item.with_text(parts.size() > 1 ? parts[1] : "8"));
      }
    }
    translate_thread(thread.set("index", indexes[number]), Json("*"), to);
  }
}

class FlagTranslator {
 public:
  FlagTranslator(CommandLine& line, Remarks& remarks)
      : line_(line), to_{remarks, line.has("--ignore-imported-tuning")} {}

  Json run() {
    for (const GivenFlag& flag : std::exchange(line_.flags, {})) {
      const auto row =
          std::ranges::find_if(rows, [&](const Row& it) { return Flag{it.names}.long_name() == flag.key; });
      row == rows.end() ? line_.flags.push_back(flag) : translate(flag, *row);
    }
    if (has_any(xmrig_, {"launch", "strided_index", "mem_chunk"})) {
      translate_threads(xmrig_, to_);
    } else if (!devices_.items().empty()) {
      line_.flags.push_back({"--devices", devices_});
    }
    Source source(cgminer_, to_.remarks);
    translate_cgminer_gpus(source, to_);
    if (cgminer_.find("intensity") && !line_.has("--algo") && !line_.has("--config")) {
      to_.remarks.notices.emplace_back("-I is cgminer's, so the algorithm is sha256d");
      to_.file.set("algo", Json("sha256d"));
    }
    return to_.result();
  }

 private:
  void translate(const GivenFlag& flag, const Row& row) {
    const std::string name(row.names.substr(0, row.names.find(',')));
    warn_of_other_meaning(name, flag.value);
    if (row.becomes == idle) return to_.remarks.idle.push_back(name);
    if (row.becomes == hardware) return to_.remarks.hardware.push_back(name);
    if (row.becomes == silent) return;
    if (row.becomes.starts_with("--")) return rename(flag, row.becomes);
    const Json value = Json(flag.value).from(name);
    if (row.becomes == "devices") {
      line_.words = {"devices"};
    } else if (row.becomes == "vendor") {
      to_.add_gpu(gpu_entry(value.with_text("all"), value).set("enabled", false));
    } else if (row.becomes == "index") {
      select(value);
    } else {
      (name.starts_with("--opencl") ? xmrig_ : cgminer_).set(row.becomes, value);
    }
  }

  void warn_of_other_meaning(std::string_view name, const Json& value) {
    const std::uint64_t number = whole_of(value).value_or(0);
    const auto warn = [&](std::string_view meaning) {
      to_.remarks.warnings.push_back(
          fmt::format("{} {} is {}", name, printable(value.scalar(), 20), meaning));
    };
    if (name == "-v") warn("XMRig's CPU variant here; for cgminer's -v use --vectors");
    if (name == "-i" && number > 0 && number <= 100)
      warn("xmr-stak's HTTP port here; if it is another miner's intensity, drop it");
    if (name == "-w" && whole_of(value) && (number % 32 != 0 || value.scalar().starts_with('0')))
      warn("cgminer's worksize here; for a rig's name use --worker");
  }

  void rename(const GivenFlag& flag, std::string_view ours) {
    if (ours == "--http-port" && whole_of(flag.value) == 0U) return;  // There, port 0 is off.
    const Json value = ours == "--algo"                             ? algorithm_of_currency(flag.value)
                       : ours.find("no-") != std::string_view::npos ? Json(false)
                                                                    : flag.value;
    line_.flags.push_back({std::string(ours), value});
    if (flag.key == "--tls-url") line_.flags.push_back({"--tls", true});
  }

  void select(const Json& indexes) {
    if (indexes.origin() == "--opencl-devices") xmrig_.set("index", indexes);
    const Json places = within_platforms(indexes);
    for (const Json& place : places.items()) {
      const bool is_cuda = indexes.origin() == "--cuda-devices";
      devices_.push(is_cuda ? place.with_text("NVIDIA" + place.scalar().substr(1)) : place);
    }
  }

  CommandLine& line_;
  Translation to_;
  Json xmrig_ = Json::object();
  Json cgminer_ = Json::object();
  Json devices_ = Json::array();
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
      throw UsageError(fmt::format("{} {}{}; {}", flag, meaning,
                                   has_value && flag != "-O" ? ", but got " + in_quotes(next) : "", advice));
    };
    if ((flag == "-k" || flag == "--keepalive") && has_value) {
      refuse("turns on keepalive and takes no value",
             "for cgminer's -k use --kernel, and for another interval set \"keepalive\" in config.json");
    }
    const bool has_scheme = next.find("://") != std::string::npos;
    if (flag == "--server" || (flag == "-s" && has_value && !parse_whole(next)) ||
        (flag == "-P" && has_scheme) ||
        (flag == "-w" && has_value && !parse_whole(split(next, ',').front()))) {
      throw UsageError(
          fmt::format("{} belongs to a kind of command line that sluice does not read; {}", flag, own_form));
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

Json translate_flags(CommandLine& line, Remarks& remarks) {
  return FlagTranslator(line, remarks).run();
}

}  // namespace sluice::config
