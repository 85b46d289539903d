#include "config/value.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.h"
#include "base/text.h"

namespace sluice::config {
namespace {

std::string describe(const Value& value) {
  switch (value.kind) {
    case Value::Kind::null:
      return "null";
    case Value::Kind::list:
      return "a list";
    case Value::Kind::object:
      return "an object";
    case Value::Kind::text:
      return in_quotes(value.text);
    default:
      return value.text;
  }
}

}  // namespace

Value Value::boolean(bool on) {
  return {.kind = Kind::boolean, .text = on ? "true" : "false"};
}

Value Value::number(double amount) {
  return {.kind = Kind::number, .text = fmt::format("{}", amount)};
}

Value Value::string(std::string_view characters) {
  return {.kind = Kind::text, .text = std::string(characters)};
}

const Value* Value::find(std::string_view name) const {
  const auto member = std::ranges::find(items, name, &Value::key);
  return member == items.end() || member->kind == Kind::null ? nullptr : &*member;
}

Value& Value::set(std::string_view name, Value value) {
  value.key = name;
  std::erase_if(items, [&](const Value& member) { return member.key == value.key; });
  items.push_back(std::move(value));
  return *this;
}

Value Value::with_text(std::string_view characters) const {
  return {.kind = Kind::text, .text = std::string(characters), .key = key, .origin = origin};
}

void Value::refuse(std::string_view reason) const {
  throw UsageError(fmt::format("{}: {}", origin, reason));
}

void Value::expected(std::string_view what) const {
  refuse(fmt::format("expected {}, but got {}", what, describe(*this)));
}

std::string in_quotes(std::string_view text) {
  return fmt::format("\"{}\"", printable(text, 80));
}

}  // namespace sluice::config
