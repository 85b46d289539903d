#include "config/setting.h"

#include <algorithm>

#include "config/spelling.h"

namespace sluice::config {

bool Flag::suits(Command command) const {
  return commands.empty() || std::ranges::count(commands, command) > 0;
}

void check_keys(const Value& object, const std::vector<std::string>& keys) {
  if (object.kind != Value::Kind::object) object.expected("an object in { }");
  for (const Value& member : object.items) {
    if (std::ranges::count(keys, member.key) == 0)
      member.refuse("unknown key; " + suggestion(member.key, keys));
    if (std::ranges::count(object.items, member.key, &Value::key) > 1) {
      member.refuse("this key is given twice; keep one");
    }
  }
}

}  // namespace sluice::config
