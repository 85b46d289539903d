#include "app/control/controls.h"

#include <algorithm>
#include <cctype>
#include <string>
#include <vector>

#include "app/api/api.h"
#include "app/control/reloader.h"
#include "app/mining/wake_lock.h"
#include "app/reports/dashboard.h"
#include "app/reports/report.h"
#include "base/text.h"
#include "net/io/pipe.h"
#include "platform/terminal.h"

namespace sluice {
namespace {

// Answers `sluice status` and `sluice stop`. The question is a word, and perhaps the asker's columns and
// rows.
std::string answer_command(const std::string& question, Miner& miner, Api& api) {
  const std::vector<std::string_view> words = split(question, ' ');
  const auto size = [&](std::size_t word, std::size_t usual) {
    const std::optional<std::uint64_t> given = word < words.size() ? parse_whole(words[word]) : std::nullopt;
    return static_cast<std::size_t>(std::min<std::uint64_t>(given.value_or(usual), 1000));
  };
  const TerminalSize screen{size(1, TerminalSize{}.columns), size(2, TerminalSize{}.rows)};
  if (words.front() == "stop") miner.finish(ExitStatus::done, "on request");
  const ApiState& state = api.current_state();
  if (words.front() == "json") return summary_of(state, 2).text() + '\n';
  const std::vector<std::string> lines =
      words.front() == "watch" ? dashboard_lines(rig_name(miner.config()), state.now, state.histories, screen)
                               : status_lines(state.now, screen.columns);
  return join(lines, "\n") + '\n';
}

// The hot keys, which work if the standard input is a terminal.
void press_key(char key, Miner& miner, const Log& log) {
  switch (std::tolower(static_cast<unsigned char>(key))) {
    case 'h':
      return report_hashrates(log, miner.snapshot());
    case 'p':
      return miner.set_paused(true);
    case 'r':
      return miner.set_paused(false);
    case 's':
      return report_results(log, miner.snapshot());
    case 'c':
      return report_connection(log, miner.snapshot());
    case 'e':
      return report_sensors(log, miner.snapshot());
    case 'q':
      return miner.finish(ExitStatus::done, "on request");
    case '?':
      return log.info("keys: h hashrate, p pause, r resume, s results, c connection, e health, q quit");
    default:
      return;
  }
}

}  // namespace

ExitStatus run_with_controls(const App& app, Loop& loop, Miner& miner,
                             std::optional<std::uint64_t> wanted_shares) {
  Api api(app, loop, miner);
  std::optional<PipeServer> pipe;
  unsigned pipe_generation = 0;
  const auto open_pipe = [&] {
    if (pipe_generation == miner.record().generation()) return;
    pipe_generation = miner.record().generation();
    try {
      pipe.emplace(loop, miner.record().pipe(),
                   [&](const std::string& question) { return answer_command(question, miner, api); });
    } catch (const std::runtime_error& error) {
      app.log.warning("`sluice status` will not reach this miner: {}", error.what());
    }
  };
  open_pipe();
  Timer pipe_timer(loop);
  pipe_timer.every(Seconds{0.5}, open_pipe);
  std::optional<WakeLock> wake_lock;
  if (app.config().devices.defaults.needs_wake_lock && app.config().wake_lock) wake_lock.emplace(app.log);
  std::optional<Reloader> reloader;
  if (app.invocation.command == Command::mine) reloader.emplace(app, loop, miner, api);
  Mailbox mailbox(loop);
  // The reader is destroyed first, so that nothing slow can leave the terminal changed.
  const KeyReader keys([&](char key) { mailbox.post([&, key] { press_key(key, miner, app.log); }); });
  return miner.run(wanted_shares);
}

}  // namespace sluice
