#include <fmt/format.h>

#include <stdexcept>
#include <string>
#include <vector>

#include "app/commands.h"
#include "app/supervision/run_record.h"
#include "backend/hardware/gpu_control.h"
#include "net/io/pipe.h"

namespace sluice {
namespace {

constexpr const char* no_miner = "no miner of this user is running";

std::vector<Run> running_miners() {
  std::vector<Run> runs = find_runs();
  std::erase_if(runs, [](const Run& it) { return !it.is_alive; });
  return runs;
}

bool prints_answer(const App& app, const Run& run, const std::string& question) {
  const std::optional<std::string> answer = ask_pipe(run.pipe(), question);
  if (!answer) {
    app.log.error("the miner (process {}) does not answer; it may be starting or suspended", run.process);
    return false;
  }
  print_result(app.invocation.json ? *answer : fmt::format("sluice, process {}\n{}", run.process, *answer));
  return true;
}

}  // namespace

ExitStatus show_status(const App& app) {
  ExitStatus status = ExitStatus::done;
  const std::vector<Run> runs = running_miners();
  if (runs.empty()) throw std::runtime_error(no_miner);
  for (const Run& run : runs) {
    if (!prints_answer(app, run, app.invocation.json ? "json" : "status")) status = ExitStatus::failure;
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
