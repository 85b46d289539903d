#include "app/run.h"

#include "app/commands.h"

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
    case Command::hash:
      return hash(app);
    case Command::print_text:
      print_result(app.invocation.text);
  }
  return ExitStatus::done;
}

// A miner's log is its output. Every other command keeps stdout for its result.
Log open_log(const Invocation& invocation) {
  const bool mines =
      !invocation.dry_run && (invocation.command == Command::mine || invocation.command == Command::demo);
  return Log::console(mines ? stdout : stderr, invocation.config.colours, invocation.config.verbose);
}

}  // namespace

ExitStatus run(const std::vector<std::string>& arguments) {
  Shutdown shutdown;
  Log errors = Log::console(stderr, false, false);
  const auto fail = [&](const std::exception& error, ExitStatus status) {
    errors.write_lines(Level::error, error.what());
    return status;
  };
  try {
    const Invocation invocation = read_invocation(arguments);
    errors = Log::console(stderr, invocation.config.colours, false);
    const App app{invocation, open_log(invocation), shutdown};
    for (const auto& file : invocation.files) app.log.info("settings from {}", file.string());
    for (const std::string& warning : invocation.warnings) app.log.warning("{}", warning);
    return dispatch(app);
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
