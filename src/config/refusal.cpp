#include "config/refusal.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

#include "base/errors.h"
#include "base/text.h"

namespace sluice::config {
namespace {

// How many letters must be added, dropped or changed to turn one word into the other.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t changed = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({changed, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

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

std::optional<std::string> nearest(std::string_view word, const std::vector<std::string>& names) {
  const std::string typed = lower_case(trim(word));
  std::optional<std::string> best;
  std::size_t best_distance = typed.size() < 3 ? 1 : 3;
  for (const std::string& name : names) {
    // "password" for "pass" is as near as two slips.
    const bool same_start =
        typed.size() > 3 && name.size() > 2 && (typed.starts_with(name) || name.starts_with(typed));
    const std::size_t distance = std::min(edit_distance(typed, name), same_start ? 2 : best_distance);
    if (distance < best_distance) {
      best = name;
      best_distance = distance;
    }
  }
  return best;
}

bool is_near_miss(std::string_view word, std::string_view name) {
  const auto bare = [](std::string_view text) {
    std::string letters = lower_case(text);
    std::erase_if(letters, [](char letter) { return letter == '-' || letter == '_' || letter == ' '; });
    return letters;
  };
  if (word.size() > 2 * name.size()) return false;
  // Names of algorithms, such as cn-lite/0 and cn-lite/1, are that close to each other.
  const bool allows_slip = name.size() > 5 && name.find('/') == std::string_view::npos;
  return edit_distance(bare(word), bare(name)) <= (allows_slip ? 1U : 0U);
}

std::string suggestion(std::string_view word, const std::vector<std::string>& names) {
  const auto name = nearest(word, names);
  return name ? "did you mean " + in_quotes(*name) + "?" : "the choices are " + join(names);
}

void check_object(const Json& object) {
  if (!object.is_object()) expected(object, "an object in { }");
  std::set<std::string_view> seen;
  for (const auto& [key, value] : object.members()) {
    if (!seen.insert(key).second) refuse(value, "this key is given twice; keep one");
  }
}

void check_keys(const Json& object, const std::vector<std::string>& keys) {
  check_object(object);
  for (const auto& [key, value] : object.members()) {
    if (std::ranges::count(keys, key) == 0) refuse(value, "unknown key; " + suggestion(key, keys));
  }
}

}  // namespace sluice::config
