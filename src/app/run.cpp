#include "app/run.h"

#include "app/commands.h"
#include "app/report.h"
#include "net/pool/client.h"
#include "platform/process.h"

namespace sluice {
namespace {

ExitStatus dispatch(const App& app) {
  if (app.invocation.dry_run) return dry_run(app);
  switch (app.invocation.command) {
    case Command::mine:
      return mine(app);
    case Command::demo:
      return demo(app);
    case Command::devices:
      return list_devices(app);
    case Command::doctor:
      return doctor(app);
    case Command::self_test:
      return self_test(app);
    case Command::bench:
      return bench(app);
    case Command::tune:
      return tune(app);
    case Command::hash:
      return hash(app);
    case Command::print_text:
      print_result(app.invocation.text);
  }
  return ExitStatus::done;
}

Log open_log(const Invocation& invocation) {
  const LogSettings& settings = invocation.config.log;
  // A miner's log is its output. Every other command keeps stdout for its result.
  if (invocation.dry_run || (invocation.command != Command::mine && invocation.command != Command::demo)) {
    return Log::console(stderr, settings.colours, settings.verbose);
  }
  return Log::console(stdout, settings.colours, settings.verbose);
}

// `log` and `errors` both get the user's further outputs.
void add_outputs(const Invocation& invocation, Log& log, Log& errors) {
  const LogSettings& settings = invocation.config.log;
  if (invocation.dry_run || invocation.command == Command::print_text) return;
  for (Log* each : {&log, &errors}) {
    if (settings.file) *each = each->with_file(*settings.file, std::size_t{settings.file_mebibytes} << 20);
    if (settings.syslog) *each = each->with_syslog();
  }
}

void leave_terminal(const Config& config, const Log& log) {
  for (const PoolSettings& pool : config.network.pools) check_pool(pool);
  log.info("going into the background{}",
           config.log.file || config.log.syslog ? "" : ", where -l FILE or -S would keep the log");
  go_into_background();
}

}  // namespace

ExitStatus run(const std::vector<std::string>& arguments) {
  Log errors = Log::console(stderr, false, false);
  const auto fail = [&](const std::exception& error, ExitStatus status) {
    errors.write_lines(Level::error, error.what());
    return status;
  };
  try {
    const Invocation invocation = read_invocation(arguments);
    errors = Log::console(stderr, invocation.config.log.colours, false);
    Log log = open_log(invocation);
    add_outputs(invocation, log, errors);
    report_settings(log, invocation);
    if (invocation.config.background && invocation.command == Command::mine && !invocation.dry_run)
      leave_terminal(invocation.config, log);
    Shutdown shutdown;
    return dispatch({invocation, log, shutdown});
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

}  // namespace sluice
