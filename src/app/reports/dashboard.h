#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "app/stats/history.h"
#include "app/stats/snapshot.h"
#include "platform/terminal.h"

namespace sluice {

// Begins each line of the dashboard that tells of a fault.
constexpr std::string_view problem_mark = "! ";

// One frame of `sluice status --watch`: the problems, the GPUs, the totals, and in the rows that are left a
// plot of each group's history and the last events. No line is wider than the screen.
std::vector<std::string> dashboard_lines(const std::string& rig, const Snapshot& now,
                                         const std::vector<HashrateHistory>& histories, TerminalSize screen);

}  // namespace sluice
