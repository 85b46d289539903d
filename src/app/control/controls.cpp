#include "app/control/controls.h"

#include <string>
#include <vector>

#include "app/api/api.h"
#include "app/control/keyboard.h"
#include "app/control/reloader.h"
#include "app/mining/wake_lock.h"
#include "app/reports/report.h"
#include "base/text.h"
#include "net/io/pipe.h"

namespace sluice {
namespace {

// To `sluice status` and `sluice stop`.
std::string answer_owner(const std::string& question, Miner& miner, Api& api) {
  if (question == "json") return api.summary().text() + '\n';
  if (question == "stop") miner.finish(ExitStatus::done, "on request");
  const Snapshot now = miner.snapshot();
  std::string text;
  for (const std::vector<std::string>& lines : {rate_lines(now), summary_lines(now)}) {
    for (const std::string& line : lines) text += printable(line) + '\n';
  }
  return text;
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
                   [&](const std::string& question) { return answer_owner(question, miner, api); });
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
  Keyboard keyboard(app, loop, miner);  // It ends first, so that nothing slow can leave the terminal changed.
  return miner.run(wanted_shares);
}

}  // namespace sluice
