#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"

// The errors and warnings about settings. What a user wrote, in a flag or in a file, is a Json that knows its
// origin, so both go through the same checks.
namespace sluice::config {

// What the user should be told about settings that are not wrong enough to refuse.
struct Remarks {
  std::vector<std::string> notices;
  std::vector<std::string> warnings;
  std::vector<std::string> idle;        // Another miner's settings that do not apply.
  std::vector<std::string> hardware;    // Those of them that set clocks, fans or voltages.
  std::vector<std::string> overridden;  // Keys of the files that flags win over.
  bool has_tuning = false;              // Another miner's intensity or worksize was given.
};

// These throw a UsageError that begins with the origin.
[[noreturn]] void refuse(const Json& value, std::string_view reason);
[[noreturn]] void expected(const Json& value, std::string_view what);

// Refuses anything but an object that has each of its keys once.
void check_object(const Json& object);
// The same, and also refuses a key that is not in `keys`.
void check_keys(const Json& object, const std::vector<std::string>& keys);

// In double quotes, and safe and short enough for a message. A password in a URL is left out.
std::string in_quotes(std::string_view text);

// The name that `word` is most likely a misspelling of, if any is close.
std::optional<std::string> nearest(std::string_view word, const std::vector<std::string>& names);

// Whether they differ only in letter case, in hyphens and underscores, or by one slip in a long word.
bool is_near_miss(std::string_view word, std::string_view name);

// 'did you mean "NAME"?', or else the list of all names.
std::string suggestion(std::string_view word, const std::vector<std::string>& names);

}  // namespace sluice::config
