// The lines of a miner's log.
#pragma once

#include <string>
#include <vector>

#include "app/stats/snapshot.h"
#include "config/invocation.h"

namespace sluice {

void report_settings(const Log& log, const Invocation& invocation);
void report_group(const Log& log, const std::vector<std::size_t>& gpus, const NetworkSettings& network);
void report_job(const Log& log, const Job& job);
void report_share(const Log& log, const ShareResult& result, const ShareCounts& counts);
// Logs the expected time between shares. False while that is not known.
bool report_share_interval(const Log& log, const GroupSnapshot& group);

void report_hashrates(const Log& log, const Snapshot& now);
// Every sensor of every GPU.
void report_sensors(const Log& log, const Snapshot& now, Level level = Level::info);
void report_results(const Log& log, const Snapshot& now);
void report_connection(const Log& log, const Snapshot& now);

// The GPUs' problems and the table of GPUs, within this many columns.
std::vector<std::string> gpu_lines(const Snapshot& now, std::size_t width);
// Each group's hashrates.
std::vector<std::string> hashrate_lines(const Snapshot& now);
// The whole run: its times, the shares of each pool, the energy and the last events.
std::vector<std::string> summary_lines(const Snapshot& now);
// All three, as `sluice status` prints them.
std::vector<std::string> status_lines(const Snapshot& now, std::size_t width);

std::string describe_shares(const ShareCounts& shares);
// To the second, so that times add up: "7:02:31".
std::string format_span(Seconds span);
// In local time, as the log has it: "2026-03-01 22:15:07".
std::string format_moment(std::chrono::system_clock::time_point time);

}  // namespace sluice
