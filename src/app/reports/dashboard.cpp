#include "app/reports/dashboard.h"

#include <algorithm>
#include <cmath>

#include "app/reports/gpu_table.h"
#include "app/reports/problems.h"
#include "app/reports/report.h"
#include "base/text.h"

namespace sluice {
namespace {

using Lines = std::vector<std::string>;

void append_lines(Lines& all, const Lines& more) {
  all.insert(all.end(), more.begin(), more.end());
}

void cut_to_rows(Lines& lines, std::size_t rows, std::size_t width) {
  if (lines.size() <= rows) return;
  const std::size_t hidden = lines.size() - rows + 1;
  lines.resize(rows);
  if (rows > 0) lines.back() = shortened(fmt::format("({} more lines need a taller window)", hidden), width);
}

// Where whole sentences would push GPUs off the screen, each problem gets one line.
Lines problem_lines(const Snapshot& now, std::size_t width, std::size_t rows) {
  Lines whole, brief;
  for (const Problem& problem : find_problems(now)) {
    const std::string mark(problem.is_fault ? problem_mark : "  ");
    for (const std::string& line : wrapped(problem.text, width - mark.size())) whole.push_back(mark + line);
    brief.push_back(shortened(mark + problem.text, width));
  }
  if (whole.empty()) return {"no problems"};
  cut_to_rows(brief, rows, width);
  return whole.size() <= rows ? whole : brief;
}

Lines total_lines(const Snapshot& now, std::size_t width) {
  Lines lines;
  for (const GroupSnapshot& group : now.groups) {
    if (group.gpus.empty()) continue;
    const std::string text =
        fmt::format("{}: {}, {}, at {}", group.coin_name(), format_hashrate(group.current_rate().value_or(0)),
                    describe_shares(group.stats.total), group.connection.pool);
    append_lines(lines, wrapped(printable(text), width));
  }
  if (const auto watts = now.watts())
    lines.push_back(shortened(
        fmt::format("power: {:.0f} W, {:.3f} kWh so far", *watts, now.journal.joules / 3.6e6), width));
  if (now.profit)
    append_lines(
        lines, wrapped("estimated profit: " + format_amount(now.profit->total().profit()) + " a day", width));
  return lines;
}

// A bar chart above a time axis. Full and half blocks are the only ones that Linux's console fonts all have.
Lines plot_lines(const std::string& coin, const History::Samples& samples, std::size_t width,
                 std::size_t rows) {
  constexpr std::size_t label_width = 12;
  std::vector<double> bars(width - label_width);
  for (std::size_t bar = 0; bar < bars.size(); ++bar) {
    const std::size_t first = bar * samples.size() / bars.size();
    const std::size_t end = std::max((bar + 1) * samples.size() / bars.size(), first + 1);
    for (std::size_t i = first; i < end; ++i)
      bars[bar] += samples[i].second / static_cast<double>(end - first);
  }
  const double top = *std::ranges::max_element(bars);
  Lines lines;
  for (std::size_t row = rows - 1; row-- > 0;) {
    std::string& line = lines.emplace_back(fmt::format("{:>{}}|",
                                                       lines.empty() ? format_hashrate(top) + ' '
                                                       : row == 0    ? "0 "
                                                                     : "",
                                                       label_width - 1));
    for (const double bar : bars) {
      const double height = top > 0 ? bar / top * static_cast<double>(rows - 1) : 0;
      const long halves = std::lround(2 * (height - static_cast<double>(row)));
      line += halves >= 2 ? "\u2588" : halves == 1 ? "\u2584" : " ";
    }
  }
  const std::string start = format_duration(Seconds{samples.back().first - samples.front().first}) + " ago";
  lines.push_back(fmt::format("{:<{}}{}{:>{}}", shortened(coin, label_width - 1), label_width, start, "now",
                              bars.size() - start.size()));
  return lines;
}

}  // namespace

std::vector<std::string> dashboard_lines(const std::string& rig, const Snapshot& now,
                                         const std::vector<HashrateHistory>& histories, TerminalSize screen) {
  constexpr std::size_t least_width = 30, least_problem_rows = 3, least_plot_rows = 3, most_plot_rows = 5,
                        least_event_rows = 2, most_event_rows = 10;
  const std::size_t width = std::max(screen.columns, least_width);
  Lines figures;
  for (const std::string& line : short_gpu_table(now, width)) figures.push_back(shortened(line, width));
  append_lines(figures, total_lines(now, width));

  Lines lines{shortened(fmt::format("sluice on {}, running for {}", rig, format_span(now.uptime)), width)};
  const auto rows_left = [&](std::size_t reserved) {
    return screen.rows - std::min(screen.rows, lines.size() + reserved);
  };
  append_lines(lines, problem_lines(now, width, std::max(rows_left(figures.size()), least_problem_rows)));
  append_lines(lines, figures);

  const std::deque<Event>& events = now.journal.events;
  for (std::size_t i = 0; i < histories.size(); ++i) {
    const History::Samples& samples = histories[i].rates.hour;
    const std::size_t free_rows = rows_left(std::min(events.size(), least_event_rows));
    if (samples.size() < 2 || now.groups[i].gpus.empty() || free_rows < least_plot_rows) continue;
    const std::size_t rows = std::clamp(free_rows / (histories.size() - i), least_plot_rows, most_plot_rows);
    append_lines(lines, plot_lines(now.groups[i].coin_name(), samples, width, rows));
  }
  const std::size_t shown = std::min({events.size(), rows_left(0), most_event_rows});
  for (std::size_t i = events.size() - shown; i < events.size(); ++i) {
    const std::string moment = format_moment(events[i].time);
    lines.push_back(shortened(moment.substr(moment.find(' ') + 1) + ' ' + printable(events[i].text), width));
  }
  cut_to_rows(lines, screen.rows, width);
  return lines;
}

}  // namespace sluice
