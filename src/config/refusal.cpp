#include "config/refusal.h"

#include <fmt/format.h>

#include "base/errors.h"
#include "base/text.h"

namespace sluice::config {
namespace {

std::string describe(const Json& value) {
  if (value.is_array()) return "a list";
  if (value.is_object()) return "an object";
  return value.string() ? in_quotes(value.scalar()) : printable(value.text(), 80);
}

}  // namespace

void refuse(const Json& value, std::string_view reason) {
  throw UsageError(fmt::format("{}: {}", value.origin(), reason));
}

void expected(const Json& value, std::string_view what) {
  refuse(value, fmt::format("expected {}, but got {}", what, describe(value)));
}

std::string in_quotes(std::string_view text) {
  std::string shown(text);
  const std::size_t scheme = text.find("://");
  const std::size_t colon = text.find(':', scheme == std::string_view::npos ? 0 : scheme + 1);
  if (const std::size_t at = text.rfind('@'); at != std::string_view::npos && colon < at)
    shown.replace(colon + 1, at - colon - 1, "***");
  return fmt::format("\"{}\"", printable(shown, 80));
}

}  // namespace sluice::config
