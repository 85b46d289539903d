// The commands, whose code is in commands/.
#pragma once

#include <string>

#include "app/app.h"

namespace sluice {

ExitStatus mine(const App& app);
ExitStatus run_setup(const App& app);
ExitStatus list_coins(const App& app);
ExitStatus show_profit(const App& app);
ExitStatus demo(const App& app);
ExitStatus show_status(const App& app);
ExitStatus stop_miners(const App& app);
ExitStatus list_devices(const App& app);
ExitStatus doctor(const App& app);
ExitStatus self_test(const App& app);
ExitStatus check_answers(const App& app, const std::string& path);  // self-test --answers
ExitStatus bench(const App& app);
ExitStatus tune(const App& app);
ExitStatus tune_efficiency(const App& app);
ExitStatus hash(const App& app);
ExitStatus dry_run(const App& app);

}  // namespace sluice
