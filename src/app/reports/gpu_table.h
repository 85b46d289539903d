// Tables with one row for each GPU, also for one that mines two coins. A column that no GPU has a value for
// is left out.
#pragma once

#include <string>
#include <vector>

#include "app/stats/snapshot.h"

namespace sluice {

// Every column. Those that do not fit the width continue in a further table below.
std::vector<std::string> full_gpu_table(const Snapshot& now, std::size_t width);
// One table. To fit the width, it moves units into the headings, and then drops the least needed columns.
std::vector<std::string> short_gpu_table(const Snapshot& now, std::size_t width);

}  // namespace sluice
