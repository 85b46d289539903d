#pragma once

#include <string>

#include "base/json.h"

namespace sluice::config {

// The place, the likely cause, and below them the line itself, with its secrets masked.
std::string explain(const JsonError& error);

}  // namespace sluice::config
