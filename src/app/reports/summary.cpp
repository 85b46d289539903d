#include "app/reports/summary.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/reports/times.h"
#include "base/text.h"

namespace sluice {
namespace {

constexpr std::size_t events_shown = 10;

void add_times(const GroupSnapshot& group, std::vector<std::string>& lines) {
  const TimeSpent& time = group.stats.time;
  lines.push_back(fmt::format("  {}mining {} ({} on a backup), paused {}, offline {}", group.prefix(),
                              format_span(time.mining), format_span(time.backup), format_span(time.paused),
                              format_span(time.offline)));
  for (const GpuStatus& gpu : group.gpus) {
    const Seconds paused = group.stats.of(gpu.index).paused;
    if (paused >= time.paused + Seconds{1})
      lines.push_back(fmt::format("  GPU {} did not mine for {}", gpu.index, format_span(paused)));
  }
}

}  // namespace

std::string describe_shares(const ShareCounts& shares) {
  return fmt::format("{} accepted, {} stale, {} invalid", shares.accepted, shares.stale, shares.invalid);
}

std::optional<std::string> describe_pay(const Earnings& earnings) {
  const std::optional<PoolHashrate> rate = earnings.rate();
  if (!rate) return std::nullopt;
  const std::string gap =
      rate->margin < rate->own
          ? fmt::format("{:+.1f}%, where chance explains up to {:.1f}%", 100 * (rate->paid / rate->own - 1),
                        100 * rate->margin / rate->own)
          : "too few shares to compare";
  return fmt::format("paid for {} of {} over {}: {}", format_hashrate(rate->paid), format_hashrate(rate->own),
                     format_duration(earnings.time()), gap);
}

std::vector<std::string> summary_lines(const Snapshot& now) {
  const Journal& journal = now.journal;
  std::vector<std::string> lines{fmt::format("summary of {}:", format_span(now.uptime))};
  for (const GroupSnapshot& group : now.groups) add_times(group, lines);
  for (const auto& [pool, shares] : journal.by_pool)
    lines.push_back(fmt::format("  {}: {}", pool, describe_shares(shares)));
  if (journal.joules > 0) {
    lines.push_back(fmt::format("  the cards drew {:.3f} kWh, at {:.0f} W on average", journal.joules / 3.6e6,
                                journal.joules / now.uptime.count()));
  }
  const std::size_t count = journal.events.size();
  for (std::size_t i = count - std::min(count, events_shown); i < count; ++i)
    lines.push_back(
        fmt::format("  at {}: {}", format_moment(journal.events[i].time), journal.events[i].text));
  return lines;
}

}  // namespace sluice
