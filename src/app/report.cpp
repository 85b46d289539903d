#include "app/report.h"

#include "base/text.h"

namespace sluice {
namespace {

std::string describe(const Rates& rates) {
  const auto text = [&](std::size_t window) { return rates[window] ? format_rate(*rates[window]) : "n/a"; };
  return fmt::format("{} (10 s), {} (60 s), {} (15 min)", text(0), text(1), text(2));
}

}  // namespace

void report_job(const Log& log, const Job& job) {
  log.info("job {}: {}, difficulty {}{}", printable(job.id, 24), job.algorithm->name,
           format_difficulty(job.difficulty()), job.height ? fmt::format(", height {}", *job.height) : "");
}

void report_share(const Log& log, const ShareResult& result, const Tally& tally) {
  const std::string details =
      fmt::format("({} accepted, {} rejected) from GPU {}, difficulty {}, in {}", tally.total.accepted,
                  tally.total.rejected, result.share.gpu, format_difficulty(result.share.job->difficulty()),
                  format_duration(result.latency));
  if (result.accepted) return log.success("share accepted {}", details);
  log.warning("share rejected {}: {}", details, result.reason);
}

void report_health(const Log& log, const CardStatus& gpu) {
  const auto text = [](std::optional<double> value, std::string_view unit) {
    return value ? fmt::format("{:.0f}{}", *value, unit) : "unknown";
  };
  const Reading& it = gpu.reading;
  const bool has_efficiency = it.watts > 0.0 && gpu.rates.front();
  log.info("GPU {}: temperature {}, fan {}, power {}{}{}", gpu.index, text(it.celsius, " C"),
           it.fan_percent ? text(it.fan_percent, "%") : text(it.fan_rpm, " rpm"), text(it.watts, " W"),
           has_efficiency ? ", " + format_rate(*gpu.rates.front() / *it.watts) + " per watt" : "",
           gpu.rest.pause_reason.empty() ? "" : "; paused: " + gpu.rest.pause_reason);
}

void report_rates(const Log& log, const Snapshot& now) {
  for (const CardStatus& gpu : now.gpus) {
    const ShareCounts shares = now.tally.of(gpu.index);
    log.info("GPU {}: {}; {} accepted, {} rejected, {} wrong, {} errors", gpu.index,
             gpu.retired ? "retired" : describe(gpu.rates), shares.accepted, shares.rejected, gpu.wrong,
             gpu.errors);
    report_health(log, gpu);
  }
  const Rates total = now.total_rates();
  if (now.gpus.size() > 1) log.info("total: {}", describe(total));
  if (now.job && total.front() > 0.0) {
    log.info("expect a share every {}",
             format_duration(Seconds(now.job->target.expected_hashes() / *total.front())));
  }
}

void report_settings(const Log& log, const Invocation& invocation) {
  for (const auto& file : invocation.files) log.info("settings from {}", file.string());
  for (const std::string& notice : invocation.notices) log.info("{}", notice);
  for (const std::string& warning : invocation.warnings) log.warning("{}", warning);
}

void report_results(const Log& log, const Snapshot& now) {
  const Tally& tally = now.tally;
  log.info("results: {} accepted and {} rejected in {}, worth {} at the pool", tally.total.accepted,
           tally.total.rejected, format_duration(now.uptime), format_rate(tally.hashes / now.uptime.count()));
}

void report_connection(const Log& log, const Snapshot& now) {
  const ConnectionStatus& it = now.connection;
  const std::string state = it.uptime ? fmt::format("working for {}, {}", format_duration(*it.uptime),
                                                    it.peer.tls_version.value_or("without TLS"))
                                      : "not connected";
  log.info("connection: {}, {}, {} failures so far", it.pool, state, it.failures);
}

}  // namespace sluice
