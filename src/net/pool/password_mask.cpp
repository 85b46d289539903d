#include "net/pool/password_mask.h"

#include <cctype>

#include "base/json.h"

namespace sluice {
namespace {

std::string escaped(std::string_view text) {
  const std::string quoted = Json(text).text();
  return quoted.substr(1, quoted.size() - 2);
}

// Inside a longer word or number it is there by chance, unless it is too long for that.
std::string mask_all(std::string text, std::string_view secret) {
  constexpr std::size_t too_long_for_chance = 8;
  const auto is_word_at = [&](std::size_t at) {
    return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
  };
  for (auto at = text.find(secret); at != std::string::npos; at = text.find(secret, at + 1)) {
    if (secret.size() < too_long_for_chance && (is_word_at(at - 1) || is_word_at(at + secret.size())))
      continue;
    text.replace(at, secret.size(), "***");
  }
  return text;
}

}  // namespace

std::string mask_password(std::string text, std::string_view password) {
  constexpr std::size_t shortest_secret = 4;
  if (password.size() < shortest_secret) return text;
  const std::string once = escaped(password);
  if (once != password) text = mask_all(mask_all(std::move(text), escaped(once)), once);
  return mask_all(std::move(text), password);
}

std::string mask_login(std::string text, std::string_view password) {
  const std::string quoted = Json(password).text();
  const auto field = text.find("\"pass\":" + quoted);
  const auto at = field == std::string::npos ? text.rfind(quoted) : text.find(':', field) + 1;
  if (!password.empty() && at != std::string::npos) text.replace(at, quoted.size(), R"("***")");
  return mask_password(std::move(text), password);
}

}  // namespace sluice
