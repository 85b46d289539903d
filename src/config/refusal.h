#pragma once

#include <string>
#include <string_view>

#include "base/json.h"

// What a user wrote, in a flag or a file, is a Json with an origin. Both go through the same checks.
namespace sluice::config {

// These throw a UsageError that begins with the origin.
[[noreturn]] void refuse(const Json& value, std::string_view reason);
[[noreturn]] void expected(const Json& value, std::string_view what);

// In double quotes, and safe and short enough for a message. A password in a URL is left out.
std::string in_quotes(std::string_view text);

}  // namespace sluice::config
