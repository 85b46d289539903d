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
// False while the time between shares is not known.
bool report_pace(const Log& log, const GroupSnapshot& group);

void report_rates(const Log& log, const Snapshot& now);
void report_health(const Log& log, const Snapshot& now, Level level = Level::info);
void report_results(const Log& log, const Snapshot& now);
void report_connection(const Log& log, const Snapshot& now);

// The table of the GPUs, and then each group's rates.
std::vector<std::string> rate_lines(const Snapshot& now);

}  // namespace sluice
