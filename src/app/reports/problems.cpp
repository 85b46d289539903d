#include "app/reports/problems.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <functional>

#include "base/text.h"

namespace sluice {
namespace {

// `describe` returns nothing for a GPU that is well.
void add_gpu_problems(std::vector<Problem>& problems, const Snapshot& now,
                      const std::function<std::string(const GpuStatus&)>& describe, bool is_fault = true) {
  std::vector<Problem> found;
  for (const auto& [index, coins] : now.by_gpu()) {
    for (const MinedCoin& coin : coins) {
      std::string text = describe(*coin.gpu);
      if (text.empty()) continue;
      if (&coin != &coins.front()) text.insert(0, "(" + coin.group->coin_name() + ") ");
      const auto same = std::ranges::find(found, text, &Problem::text);
      (same == found.end() ? found.emplace_back(Problem{text, {}, is_fault}) : *same).gpus.push_back(index);
      break;
    }
  }
  for (Problem& problem : found) {
    problem.text = printable(fmt::format("GPU {} {}", fmt::join(problem.gpus, ", "), problem.text));
    problems.push_back(problem);
  }
}

std::string had(std::uint64_t count, std::string_view one, std::string_view several) {
  return count == 0 ? "" : fmt::format("had {} {}", count, count == 1 ? one : several);
}

// A few rejected shares are normal, and so is a bad start.
bool has_many_rejected(const ShareCounts& shares) {
  return shares.invalid >= 3 && shares.invalid * 20 > shares.accepted + shares.invalid;
}

}  // namespace

std::vector<Problem> find_problems(const Snapshot& now) {
  std::vector<Problem> problems;
  const auto add_for_pool = [&](const GroupSnapshot& group, const std::string& text) {
    if (!group.gpus.empty()) problems.push_back({printable(group.coin_name() + ": " + text)});
  };
  if (!now.missing.empty()) problems.push_back({printable("GPU " + join(now.missing) + " missing")});
  add_gpu_problems(problems, now,
                   [](const GpuStatus& it) { return it.disabled ? "disabled: " + it.disabled_reason : ""; });
  for (const GroupSnapshot& group : now.groups) {
    if (!group.job) add_for_pool(group, "no job from " + join(group.pools, " or "));
  }
  add_gpu_problems(problems, now, [](const GpuStatus& it) { return it.disabled ? "" : it.halt(); });
  add_gpu_problems(problems, now, [&](const GpuStatus& it) {
    const auto lost = now.lost_sensors.find(it.index);
    return lost == now.lost_sensors.end() ? "" : "lost the sensor for " + lost->second;
  });
  add_gpu_problems(problems, now,
                   [](const GpuStatus& it) { return had(it.wrong, "wrong hash", "wrong hashes"); });
  add_gpu_problems(problems, now,
                   [](const GpuStatus& it) { return had(it.errors, "driver error", "driver errors"); });
  add_gpu_problems(problems, now, [](const GpuStatus& it) {
    return it.has_stock_clocks ? "back at stock clocks, after failing while overclocked" : "";
  });
  for (const GroupSnapshot& group : now.groups) {
    const ShareCounts& shares = group.stats.total;
    if (group.is_on_backup()) add_for_pool(group, "mining for the backup pool " + group.connection.pool);
    if (has_many_rejected(shares))
      add_for_pool(group,
                   fmt::format("{} of {} shares rejected", shares.invalid, shares.accepted + shares.invalid));
  }
  const auto throttling = [](const GpuStatus& it) {
    return it.slowed().empty() || !it.halt().empty() ? "" : "throttled: " + it.slowed();
  };
  add_gpu_problems(problems, now, throttling, false);
  return problems;
}

}  // namespace sluice
