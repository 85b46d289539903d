#pragma once

#include <string>
#include <string_view>

namespace sluice {

// Replaces a password by *** in plain text, in JSON as Json::text() writes it, and in JSON quoted within
// that. A pool's line must therefore be parsed and written again first, which undoes its own escapes.
// A short one, such as "x" or "1", is left alone: it stands in many a message by chance.
std::string mask_password(std::string text, std::string_view password);

// For the JSON of a login, where even a short one is the password.
std::string mask_login(std::string text, std::string_view password);

}  // namespace sluice
