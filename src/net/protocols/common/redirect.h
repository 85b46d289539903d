#pragma once

#include <optional>
#include <string>

#include "settings/pool.h"

namespace sluice {

// A pool's request to connect again, as it came. What it leaves out stays as it is.
struct Redirect {
  std::optional<std::string> host;
  std::optional<std::uint16_t> port;
  Seconds wait{0};
};

// One injected line could send a rig elsewhere for good. So only the configured host is followed, or a
// sibling of a name that has three labels or more.
bool may_redirect(std::string_view configured_host, std::string_view host);

}  // namespace sluice
