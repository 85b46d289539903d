#pragma once

#include <string>
#include <string_view>

namespace sluice {

// Replaces a password by *** in plain text, in JSON as Json::text() writes it, and in JSON quoted within
// that. A pool's line must therefore be parsed and written again first, which undoes its own escapes.
std::string mask_password(std::string text, std::string_view password);

}  // namespace sluice
