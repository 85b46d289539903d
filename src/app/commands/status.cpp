#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <string>
#include <vector>

#include "app/commands.h"
#include "app/reports/dashboard.h"
#include "app/supervision/last_run.h"
#include "app/supervision/run_record.h"
#include "backend/hardware/gpu_control.h"
#include "base/text.h"
#include "net/io/pipe.h"
#include "platform/terminal.h"

namespace sluice {
namespace {

constexpr const char* no_miner = "no miner of this user is running";

std::vector<Run> running_miners() {
  std::vector<Run> runs = find_runs();
  std::erase_if(runs, [](const Run& it) { return !it.is_alive; });
  return runs;
}

std::string describe_silence(const Run& run) {
  return fmt::format("the miner (process {}) does not answer; it may be starting or suspended", run.process);
}

bool prints_answer(const App& app, const Run& run, const std::string& question) {
  const std::optional<std::string> answer = ask_pipe(run.pipe(), question, Seconds{10});
  if (!answer) {
    app.log.error("{}", describe_silence(run));
    return false;
  }
  print_result(app.invocation.json ? *answer : fmt::format("sluice, process {}\n{}", run.process, *answer));
  return true;
}

// Several miners share the screen's rows.
std::vector<std::string> watched_lines(const App& app, TerminalSize screen) {
  std::vector<std::string> lines;
  const auto add = [&](const std::string& text, bool is_laid_out) {
    for (const std::string_view line : split(trim(text), '\n')) {
      std::ranges::copy(is_laid_out ? std::vector{std::string(line)} : wrapped(line, screen.columns),
                        std::back_inserter(lines));
    }
  };
  const std::vector<Run> runs = running_miners();
  if (runs.empty()) add(fmt::format("{}{}\n{}", problem_mark, no_miner, describe_last_run()), false);
  for (const Run& run : runs) {
    if (app.shutdown.stop().requested()) break;
    const std::string question = fmt::format("watch {} {}", screen.columns, screen.rows / runs.size());
    const std::optional<std::string> answer = ask_pipe(run.pipe(), question, Seconds{2});
    add(answer.value_or(std::string(problem_mark) + describe_silence(run)), answer.has_value());
  }
  lines.resize(std::min(lines.size(), screen.rows));
  return lines;
}

// Each frame overwrites the last, and leaves the terminal's modes as it found them, so a kill needs no
// cleaning up. Lines that are too long are cut by the terminal.
std::string frame_of(const std::vector<std::string>& lines, bool has_colours) {
  std::vector<std::string> painted;
  painted.reserve(lines.size());
  for (const std::string& line : lines) {
    const bool is_red = has_colours && line.starts_with(problem_mark);
    painted.push_back("\033[K" + (is_red ? "\033[1;31m" + line + "\033[m" : line));
  }
  return "\033[?7l\033[H" + join(painted, "\n") + "\033[?7h\n\033[J";
}

ExitStatus watch_miners(const App& app) {
  Stop& stop = app.shutdown.stop();
  const KeyReader keys([&](char key) {
    if (key == 'q' || key == 'Q') stop.request();
  });
  do {
    // The last row is the cursor's. A pipe has no height.
    TerminalSize screen = terminal_size().value_or(TerminalSize{.rows = 100});
    --screen.rows;
    const std::vector<std::string> lines = watched_lines(app, screen);
    if (stop.requested()) break;
    print_result(shows_colours(stdout) ? frame_of(lines, app.config().log.colours)
                                       : join(lines, "\n") + "\n\n");
  } while (!stop.wait_for(Seconds{1}));
  return ExitStatus::done;
}

}  // namespace

ExitStatus show_status(const App& app) {
  if (app.invocation.live && app.invocation.json) throw UsageError("give either --watch or --json, not both");
  ExitStatus status = ExitStatus::done;
  const std::vector<Run> runs = running_miners();
  if (runs.empty()) {
    if (!app.invocation.json) print_result(describe_last_run());
    throw std::runtime_error(no_miner);
  }
  if (app.invocation.live) return watch_miners(app);
  const std::string question =
      app.invocation.json ? "json"
                          : fmt::format("status {}", terminal_size().value_or(TerminalSize{}).columns);
  for (const Run& run : runs) {
    if (!prints_answer(app, run, question)) status = ExitStatus::failure;
  }
  return status;
}

ExitStatus stop_miners(const App& app) {
  ExitStatus status = ExitStatus::done;
  const std::vector<Run> runs = running_miners();
  for (const Run& run : runs) {
    const File record(run.file, File::Mode::read);
    if (!prints_answer(app, run, "stop")) {
      status = ExitStatus::failure;
      continue;
    }
    record.lock();  // It is free once the miner has let go of its GPUs.
  }
  if (!restore_abandoned_gpus(app.log) && runs.empty()) throw std::runtime_error(no_miner);
  return status;
}

}  // namespace sluice
