// The lines of a miner's log.
#pragma once

#include "app/tally.h"

namespace sluice {

void report_job(const Log& log, const Job& job);
void report_share(const Log& log, const ShareResult& result, const Tally& tally);

void report_health(const Log& log, const GpuStatus& gpu);
// `job` is null while there is none.
void report_rates(const Log& log, const std::vector<GpuStatus>& gpus, const Tally& tally, const Job* job);

// For each window, the sum over the GPUs that have a rate for it.
Rates total_rates(const std::vector<GpuStatus>& gpus);

}  // namespace sluice
