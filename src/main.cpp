#include <map>
#include <optional>

#include "app/commands.h"
#include "app/reports/report.h"
#include "base/log_sinks.h"
#include "net/pool/pool_client.h"
#include "platform/folders.h"
#include "platform/process.h"
#include "platform/terminal.h"

namespace sluice {
namespace {

ExitStatus dispatch(const App& app) {
  if (app.invocation.dry_run) return dry_run(app);
  if (app.invocation.command == Command::print_text) {
    print_result(app.invocation.text);
    return ExitStatus::done;
  }
  const std::map<Command, ExitStatus (*)(const App&)> functions{{Command::mine, mine},
                                                                {Command::setup, run_setup},
                                                                {Command::coin_list, list_coins},
                                                                {Command::profit, show_profit},
                                                                {Command::demo, demo},
                                                                {Command::status, show_status},
                                                                {Command::stop, stop_miners},
                                                                {Command::devices, list_devices},
                                                                {Command::doctor, doctor},
                                                                {Command::self_test, self_test},
                                                                {Command::bench, bench},
                                                                {Command::tune, tune},
                                                                {Command::hash, hash}};
  return functions.at(app.invocation.command)(app);
}

// Someone who has only typed the program's name, or clicked on it, is offered the setup.
Invocation read_or_offer_setup(const std::vector<std::string>& arguments) try {
  return read_invocation(arguments);
} catch (const NoPoolError& error) {
  if (!arguments.empty() || !is_terminal(stdin) || !is_terminal(stdout)) throw;
  Invocation setup = read_invocation({"setup"});
  setup.offered_for = error.what();
  return setup;
}

struct Logs {
  Log usual;
  Log fatal;  // For the error that ends the program.
};

Logs open_logs(const Invocation& invocation) {
  const LogSettings& settings = invocation.config.log;
  const LogStyle file_style = settings.is_json ? LogStyle::json : LogStyle::text;
  const LogStyle style = settings.colours && !settings.is_json ? LogStyle::coloured_text : file_style;
  const Log errors(console_sink(stderr, style, Log()), settings.verbose);
  Logs logs{errors, errors};
  if (invocation.dry_run || invocation.command == Command::print_text) return logs;
  // A miner's log is its output. Every other command keeps stdout for its result.
  if (invocation.command == Command::mine || invocation.command == Command::demo ||
      invocation.command == Command::setup)
    logs.usual = Log(console_sink(stdout, style, errors), settings.verbose);
  const auto add = [&](const Log::Sink& sink) { logs = {logs.usual.with(sink), logs.fatal.with(sink)}; };
  if (settings.syslog) add(syslog_sink());
  if (settings.file)
    add(file_sink(expand_home(*settings.file), std::uint64_t{settings.file_mebibytes} << 20, file_style,
                  logs.usual));
  return logs;
}

void log_daemonize(const Invocation& invocation, const Log& log) {
  const Config& config = invocation.config;
  report_settings(log, invocation);
  for (const PoolSettings& pool : config.network.pools) check_pool(pool);
  log.info("going into the background{}",
           config.log.file || config.log.syslog ? "" : ", where -l FILE or -S would keep the log");
}

// The whole program, given its arguments without its name.
ExitStatus run(const std::vector<std::string>& arguments) {
  std::optional<Logs> logs;
  const auto fail = [&](const std::exception& error, ExitStatus status) {
    (logs ? logs->fatal : Log(console_sink(stderr, LogStyle::text, Log()), false))
        .write_lines(Level::error, error.what());
    return status;
  };
  try {
    const Invocation invocation = read_or_offer_setup(arguments);
    const bool leaves =
        invocation.config.background && invocation.command == Command::mine && !invocation.dry_run;
    if (leaves) {
      log_daemonize(invocation, logs.emplace(open_logs(invocation)).usual);
      logs.reset();  // Their threads would stay behind.
      go_into_background();
    }
    Shutdown shutdown(invocation.config.gpu_failure_status);
    const Log& log = logs.emplace(open_logs(invocation)).usual;
    if (!leaves) report_settings(log, invocation);
    return shutdown.reported(dispatch({invocation, log, shutdown}));
  } catch (const Interrupted&) {
    return ExitStatus::done;
  } catch (const UsageError& error) {
    return fail(error, ExitStatus::bad_usage);
  } catch (const NoDeviceError& error) {
    return fail(error, ExitStatus::no_device);
  } catch (const std::exception& error) {
    return fail(error, ExitStatus::failure);
  }
}

}  // namespace
}  // namespace sluice

int main(int count, char** arguments) {
  sluice::prepare_process();
  const sluice::ExitStatus status = sluice::run(sluice::without_own_name({arguments, arguments + count}));
  sluice::release_process();
  if (status != sluice::ExitStatus::done) sluice::wait_to_be_read();
  return static_cast<int>(status);
}
