#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/stats/snapshot.h"

namespace sluice {

std::string describe_shares(const ShareCounts& shares);
// Nothing before the first hash.
std::optional<std::string> describe_pay(const Earnings& earnings);

// How the run has fared: its times, the shares of each pool, the energy and the last events.
std::vector<std::string> summary_lines(const Snapshot& now);

}  // namespace sluice
