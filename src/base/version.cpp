#include "base/version.h"

namespace sluice {

std::string_view version() {
  return SLUICE_VERSION;
}

std::string_view user_agent() {
  return "sluice/" SLUICE_VERSION;
}

}  // namespace sluice
