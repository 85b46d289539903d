#include "app/reports/report.h"

#include <fmt/chrono.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "app/reports/gpu_table.h"
#include "app/reports/problems.h"
#include "app/stats/sensors.h"
#include "base/text.h"
#include "platform/machine.h"
#include "platform/terminal.h"

namespace sluice {
namespace {

std::string describe_hashrates(const GroupSnapshot& group) {
  if (std::string halt = group.halt(); !halt.empty()) return halt;
  constexpr std::array<std::string_view, hashrate_windows.size()> names{"10 s", "60 s", "15 min"};
  const Hashrates rates = group.total_hashrates();
  std::vector<std::string> parts;
  for (std::size_t window = 0; window < rates.size(); ++window) {
    if (const auto rate = rates[window])
      parts.push_back(fmt::format("{} ({})", format_hashrate(*rate), names[window]));
  }
  if (!parts.empty()) return join(parts);
  const std::optional<double> rate = group.current_rate();
  return rate ? format_hashrate(*rate) + " (1 s)" : "no rate yet";
}

std::optional<std::string> describe_share_interval(const GroupSnapshot& group) {
  const std::optional<Seconds> time = group.time_between_shares();
  if (!time) return std::nullopt;
  if (*time < Seconds{0.001}) return fmt::format("expect {:.0f} shares a second", 1 / time->count());
  return "expect a share every " + format_duration(*time);
}

// Nothing before the first hash.
std::optional<std::string> describe_pool_hashrate(const PoolHashrateMeter& meter) {
  if (!meter.pool()) return std::nullopt;
  const double difference = 100 * (*meter.pool() / *meter.local() - 1);
  const std::string comparison =
      meter.luck() < meter.local()
          ? fmt::format("{:.1f}% {} the local one (luck: +-{:.1f}%)", std::abs(difference),
                        difference < 0 ? "below" : "above", 100 * *meter.luck() / *meter.local())
          : "from too few shares to compare it with the local one";
  return fmt::format("pool hashrate {} over {}, {}", format_hashrate(*meter.pool()),
                     format_duration(meter.time()), comparison);
}

std::string describe_profit(const ProfitEstimate& estimate) {
  const Earnings total = estimate.total();
  std::string power = total.cost ? format_amount(*total.cost) : "unknown";
  if (total.cost && std::ranges::any_of(estimate.by_gpu, [](const auto& it) { return !it.second.cost; }))
    power += " for the GPUs whose watts can be read";
  return fmt::format("estimated profit: {} a day (revenue {}, power {}), by prices from {}",
                     format_amount(total.profit()), format_amount(total.revenue), power, estimate.prices);
}

void add_times(const GroupSnapshot& group, std::vector<std::string>& lines) {
  const TimeSpent& time = group.stats.time;
  lines.push_back(fmt::format("  {}mining {} ({} for a backup pool), paused {}, offline {}", group.prefix(),
                              format_span(time.mining), format_span(time.backup), format_span(time.paused),
                              format_span(time.offline)));
  for (const GpuStatus& gpu : group.gpus) {
    const Seconds paused = group.stats.of(gpu.index).paused;
    if (paused >= time.paused + Seconds{1})
      lines.push_back(fmt::format("  {}GPU {} did not mine for {}", group.is_dual ? group.prefix() : "",
                                  gpu.index, format_span(paused)));
  }
}

}  // namespace

std::string describe_shares(const ShareCounts& shares) {
  return fmt::format("{} accepted, {} rejected, {} stale", shares.accepted, shares.invalid, shares.stale);
}

std::string format_span(Seconds span) {
  const long long seconds = std::llround(span.count());
  return fmt::format("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

std::string format_moment(std::chrono::system_clock::time_point time) {
  return fmt::format("{:%Y-%m-%d %H:%M:%S}", local_time(std::chrono::system_clock::to_time_t(time)));
}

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
  const std::string details = fmt::format(
      "({}) from GPU {}, difficulty {}, in {}", describe_shares(counts), result.share.gpu,
      format_difficulty(result.share.job->target.expected_hashes()), format_duration(result.latency));
  if (result.accepted) return log.success("share accepted {}", details);
  log.warning("share rejected {}{}: {}", result.stale ? "as stale " : "", details, result.reason);
}

bool report_share_interval(const Log& log, const GroupSnapshot& group) {
  const std::optional<std::string> interval = describe_share_interval(group);
  if (interval) log.info("{}", *interval);
  return interval.has_value();
}

std::vector<std::string> gpu_lines(const Snapshot& now, std::size_t width) {
  std::vector<std::string> lines;
  for (const Problem& problem : find_problems(now)) {
    if (!problem.gpus.empty()) std::ranges::copy(wrapped(problem.text, width), std::back_inserter(lines));
  }
  std::ranges::copy(full_gpu_table(now, width), std::back_inserter(lines));
  return lines;
}

std::vector<std::string> hashrate_lines(const Snapshot& now) {
  std::vector<std::string> lines;
  for (const GroupSnapshot& group : now.groups) {
    const bool names_algorithm = !group.name.empty() && group.algorithm;
    lines.push_back(fmt::format("{}total{}: {}", group.prefix(),
                                names_algorithm ? fmt::format(" of {}", group.algorithm->name) : "",
                                describe_hashrates(group)));
    if (const auto pool = describe_pool_hashrate(group.stats.meter)) lines.push_back(group.prefix() + *pool);
    if (const auto interval = describe_share_interval(group)) lines.push_back(group.prefix() + *interval);
  }
  if (now.profit) lines.push_back(describe_profit(*now.profit));
  return lines;
}

std::vector<std::string> summary_lines(const Snapshot& now) {
  const Journal& journal = now.journal;
  std::vector<std::string> lines{fmt::format("summary of {}:", format_span(now.uptime))};
  for (const GroupSnapshot& group : now.groups) add_times(group, lines);
  for (const auto& [pool, shares] : journal.by_pool)
    lines.push_back(fmt::format("  {}: {}", pool, describe_shares(shares)));
  if (journal.joules > 0) {
    lines.push_back(fmt::format("  the GPUs used {:.3f} kWh, at {:.0f} W on average", journal.joules / 3.6e6,
                                journal.joules / now.uptime.count()));
  }
  const std::ptrdiff_t shown = std::min<std::ptrdiff_t>(std::ssize(journal.events), 10);
  for (auto event = journal.events.end() - shown; event != journal.events.end(); ++event)
    lines.push_back(fmt::format("  at {}: {}", format_moment(event->time), event->text));
  return lines;
}

std::vector<std::string> status_lines(const Snapshot& now, std::size_t width) {
  std::vector<std::string> all;
  for (const std::vector<std::string>& lines :
       {gpu_lines(now, width), hashrate_lines(now), summary_lines(now)}) {
    for (const std::string& line : lines) all.push_back(printable(line));
  }
  return all;
}

void report_sensors(const Log& log, const Snapshot& now, Level level) {
  for (const auto& [index, mined] : now.by_gpu()) {
    const GpuStatus& gpu = *mined.front().gpu;
    std::vector<std::string> parts;
    for (const Sensor& sensor : gpu_sensors) {
      if (gpu.reading.*sensor.value)
        parts.push_back(fmt::format("{} {}", sensor.name, sensor.text(gpu.reading)));
    }
    if (parts.empty()) parts.emplace_back("no temperature or other sensor can be read");
    if (const auto rate = gpu.rate_per_watt()) parts.push_back(format_hashrate(*rate) + " per watt");
    if (!gpu.halt().empty()) {
      parts.push_back(gpu.halt());
    } else if (!gpu.slowed().empty()) {
      parts.push_back("throttled: " + gpu.slowed());
    }
    log.write(level, fmt::format("GPU {}: {}", index, join(parts)));
  }
}

void report_hashrates(const Log& log, const Snapshot& now) {
  // Only a terminal shows a table's lines without their time.
  constexpr std::size_t width_after_time =
      TerminalSize{}.columns - std::string_view("[2000-01-01 00:00:00] ").size();
  const std::optional<TerminalSize> terminal = terminal_size();
  for (const std::string& line : gpu_lines(now, terminal ? terminal->columns : width_after_time))
    log.write(Level::table, line);
  for (const std::string& line : hashrate_lines(now)) log.info("{}", line);
  report_sensors(log, now, Level::verbose);
}

void report_results(const Log& log, const Snapshot& now) {
  for (const GroupSnapshot& group : now.groups) {
    const std::optional<std::string> pool = describe_pool_hashrate(group.stats.meter);
    log.info("{}results: {}{}", group.prefix(), describe_shares(group.stats.total), pool ? "; " + *pool : "");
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
