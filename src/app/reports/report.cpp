#include "app/reports/report.h"

#include <array>
#include <optional>
#include <string_view>

#include <fmt/ranges.h>

#include "app/reports/gpu_table.h"
#include "app/reports/summary.h"
#include "base/text.h"

namespace sluice {
namespace {

std::string describe_rates(const GroupSnapshot& group) {
  if (std::string halt = group.halt(); !halt.empty()) return halt;
  constexpr std::array<std::string_view, hashrate_windows.size()> names{"10 s", "60 s", "15 min"};
  const Hashrates rates = group.total_rates();
  std::vector<std::string> parts;
  for (std::size_t window = 0; window < rates.size(); ++window) {
    if (const auto rate = rates[window])
      parts.push_back(fmt::format("{} ({})", format_hashrate(*rate), names[window]));
  }
  if (!parts.empty()) return join(parts);
  const std::optional<double> rate = group.current_rate();
  return rate ? format_hashrate(*rate) + " (1 s)" : "no rate yet";
}

std::optional<std::string> describe_pace(const GroupSnapshot& group) {
  const std::optional<Seconds> time = group.time_between_shares();
  if (!time) return std::nullopt;
  if (*time < Seconds{0.001}) return fmt::format("expect {:.0f} shares a second", 1 / time->count());
  return "expect a share every " + format_duration(*time);
}

std::string describe_health(const GpuStatus& gpu) {
  const auto text = [](std::optional<double> value, std::string_view unit) {
    return value ? fmt::format("{:.0f}{}", *value, unit) : "unknown";
  };
  const SensorReading& it = gpu.reading;
  std::string line = fmt::format(
      "GPU {}: temperature {}, fan {}, power {}", gpu.index, text(it.celsius, " C"),
      it.fan_percent ? text(it.fan_percent, "%") : text(it.fan_rpm, " rpm"), text(it.watts, " W"));
  const auto add = [&](std::string_view name, std::optional<double> value, std::string_view unit) {
    if (value) line += fmt::format(", {} {}", name, text(value, unit));
  };
  if (const auto rate = gpu.rate_per_watt()) line += fmt::format(", {} per watt", format_hashrate(*rate));
  add("limit", it.power_limit, " W");
  add("junction", it.junction_celsius, " C");
  add("memory", it.memory_celsius, " C");
  add("core clock", it.core_mhz, " MHz");
  add("memory clock", it.memory_mhz, " MHz");
  add("load", it.load_percent, "%");
  add("battery", it.battery_percent, "%");
  const std::string state = describe_state(gpu);
  return state.empty() ? line : line + "; " + state;
}

}  // namespace

void report_settings(const Log& log, const Invocation& invocation) {
  for (const auto& file : invocation.files) log.info("settings from {}", file.string());
  for (const std::string& notice : invocation.notices) log.info("{}", notice);
  for (const std::string& warning : invocation.warnings) log.warning("{}", warning);
}

void report_group(const Log& log, const std::vector<std::size_t>& gpus, const NetworkSettings& network) {
  std::vector<std::string> pools;
  pools.reserve(network.pools.size());
  for (const PoolSettings& pool : network.pools) pools.push_back(pool.address.text());
  log.info("GPU {} for {}", fmt::join(gpus, ", "), join(pools, ", then "));
}

void report_job(const Log& log, const Job& job) {
  log.info("job {}: {}, difficulty {}{}", job.short_id(), job.algorithm->name,
           format_difficulty(job.target.expected_hashes()),
           job.height ? fmt::format(", height {}", *job.height) : "");
}

void report_share(const Log& log, const ShareResult& result, const ShareCounts& counts) {
  const std::string details = fmt::format("({} accepted, {} rejected) from GPU {}, difficulty {}, in {}",
                                          counts.accepted, counts.rejected(), result.share.gpu,
                                          format_difficulty(result.share.job->target.expected_hashes()),
                                          format_duration(result.latency));
  if (result.accepted) return log.success("share accepted {}", details);
  log.warning("share rejected {}: {}", details, result.reason);
}

bool report_pace(const Log& log, const GroupSnapshot& group) {
  const std::optional<std::string> pace = describe_pace(group);
  if (pace) log.info("{}", *pace);
  return pace.has_value();
}

std::vector<std::string> rate_lines(const Snapshot& now) {
  std::vector<std::string> lines = gpu_table(now);
  for (const GroupSnapshot& group : now.groups) {
    const bool names_algorithm = !group.name.empty() && group.algorithm;
    lines.push_back(fmt::format("{}total{}: {}", group.prefix(),
                                names_algorithm ? fmt::format(" of {}", group.algorithm->name) : "",
                                describe_rates(group)));
    if (const auto pay = describe_pay(group.stats.earnings)) lines.push_back(group.prefix() + *pay);
    if (const auto pace = describe_pace(group)) lines.push_back(group.prefix() + *pace);
  }
  return lines;
}

void report_rates(const Log& log, const Snapshot& now) {
  for (const std::string& line : rate_lines(now)) log.info("{}", line);
  report_health(log, now, Level::verbose);
}

void report_health(const Log& log, const Snapshot& now, Level level) {
  for (const GroupSnapshot& group : now.groups) {
    for (const GpuStatus& gpu : group.gpus) log.write(level, group.prefix() + describe_health(gpu));
  }
}

void report_results(const Log& log, const Snapshot& now) {
  for (const GroupSnapshot& group : now.groups) {
    const std::optional<std::string> pay = describe_pay(group.stats.earnings);
    log.info("{}results: {}{}", group.prefix(), describe_shares(group.stats.total), pay ? "; " + *pay : "");
  }
  for (const std::string& line : summary_lines(now)) log.info("{}", line);
}

void report_connection(const Log& log, const Snapshot& now) {
  for (const GroupSnapshot& group : now.groups) {
    const ConnectionStatus& it = group.connection;
    const std::string state = it.uptime ? fmt::format("working for {}, {}", format_duration(*it.uptime),
                                                      it.peer.tls_version.value_or("without TLS"))
                                        : "not connected";
    log.info("{}connection: {}, {}, {} failures so far", group.prefix(), it.pool, state, it.failures);
  }
}

}  // namespace sluice
