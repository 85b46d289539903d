#pragma once

#include <string_view>

namespace sluice {

// "0.3.0"
std::string_view version();

// "0.3.0-dev (commit 1a2b3c4, modified)". A release has no "-dev", and a build without git has no commit.
std::string_view full_version();

// "sluice/VERSION", as pools are told.
std::string_view user_agent();

}  // namespace sluice
