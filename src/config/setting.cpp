#include "config/setting.h"

#include <algorithm>
#include <set>

#include "config/spelling.h"

namespace sluice::config {

bool Flag::takes(std::string_view next) const {
  return argument.starts_with('[') ? next.find_first_of("0123456789") == 0 : !argument.empty();
}

bool Flag::suits(Command command) const {
  return commands.empty() ? has_settings(command) : std::ranges::count(commands, command) > 0;
}

bool has_settings(Command command) {
  return command != Command::status && command != Command::stop;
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
