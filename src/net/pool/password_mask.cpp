#include "net/pool/password_mask.h"

#include "base/json.h"

namespace sluice {
namespace {

std::string escaped(std::string_view text) {
  const std::string quoted = Json(text).text();
  return quoted.substr(1, quoted.size() - 2);
}

std::string replace_all(std::string text, std::string_view from, std::string_view to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

}  // namespace

std::string mask_password(std::string text, std::string_view password) {
  if (password.empty()) return text;
  // The customary "x" is no secret, and masking every x would garble wallets and words.
  if (password == "x") return replace_all(std::move(text), R"("x")", R"("***")");

  const std::string once = escaped(password);
  if (once != password) text = replace_all(replace_all(std::move(text), escaped(once), "***"), once, "***");
  return replace_all(std::move(text), password, "***");
}

}  // namespace sluice
