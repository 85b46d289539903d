#include "platform/machine.h"

#include <uv.h>

#include <array>

namespace sluice {

std::string host_name() {
  std::array<char, UV_MAXHOSTNAMESIZE> name{};
  std::size_t size = name.size();
  return uv_os_gethostname(name.data(), &size) == 0 ? name.data() : "localhost";
}

double seconds_since_boot() {
  double seconds = 0;
  uv_uptime(&seconds);
  return seconds;
}

}  // namespace sluice
