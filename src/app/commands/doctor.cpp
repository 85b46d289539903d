#include <fmt/format.h>
#include <optional>
#include <string>
#include <vector>
#include "app/commands.h"
#include "backend/opencl/driver/loader.h"
#include "base/text.h"

namespace sluice {

ExitStatus doctor(const App& app) {
  const std::optional<std::string>& chosen_library = app.config().devices.loader;
  const std::vector<opencl::LoadAttempt> attempts =
      opencl::try_libraries(app.config().devices, true, app.log);
  print_result("OpenCL libraries:\n" + opencl::describe(attempts) + '\n');

  const opencl::LoadAttempt* const best = opencl::best_attempt(attempts, chosen_library);
  const int rank = best ? best->rank() : 0;
  if (rank > 0) print_result(fmt::format("sluice uses {}.\n", printable(best->library)));
  if (rank > 1) {
    print_result("Next, run `sluice self-test`, and then `sluice demo`.\n");
  } else {
    print_result("No GPU can mine. Next:\n" + opencl::next_steps() + '\n');
  }
  return rank > 1 ? ExitStatus::done : ExitStatus::no_device;
}

}  // namespace sluice
