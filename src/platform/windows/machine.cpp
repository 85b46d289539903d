#include "platform/machine.h"

#include <uv.h>

#include "platform/defaults.h"

namespace sluice {

// Windows resets a GPU that does not yield within 2 s, and stops the machine at the sixth reset in a minute.
Defaults system_defaults() {
  return {.longest_launch = std::chrono::milliseconds(500),
          .rest_after_reset = std::chrono::seconds(15),
          .program_suffix = ".exe"};
}

std::optional<std::uint64_t> available_memory() {
  return uv_get_free_memory();
}

std::tm local_time(std::time_t time) {
  std::tm parts{};
  localtime_s(&parts, &time);
  return parts;
}

void keep_awake(bool wanted) {
  SetThreadExecutionState(ES_CONTINUOUS | (wanted ? ES_SYSTEM_REQUIRED : 0));
}

}  // namespace sluice
