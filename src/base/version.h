#pragma once

#include <string_view>

namespace sluice {

std::string_view version();

// "sluice/VERSION", as pools are told.
std::string_view user_agent();

}  // namespace sluice
