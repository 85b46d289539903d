#pragma once

#include "app/snapshot.h"
#include "config/invocation.h"

namespace sluice {

// The lines of a miner's log.

void report_settings(const Log& log, const Invocation& invocation);
void report_job(const Log& log, const Job& job);
void report_share(const Log& log, const ShareResult& result, const Tally& tally);
void report_rates(const Log& log, const Snapshot& now);
void report_health(const Log& log, const CardStatus& gpu);
void report_results(const Log& log, const Snapshot& now);
void report_connection(const Log& log, const Snapshot& now);

}  // namespace sluice
