#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sluice::config {

// The name that `word` is most likely a misspelling of, if any is close.
std::optional<std::string> nearest(std::string_view word, const std::vector<std::string>& names);

// Whether they differ only in letter case, in hyphens and underscores, or by one slip in a long word.
bool is_near_miss(std::string_view word, std::string_view name);

// 'did you mean "NAME"?', or else the list of all names.
std::string suggestion(std::string_view word, const std::vector<std::string>& names);

}  // namespace sluice::config
