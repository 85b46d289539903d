#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sluice::config {

// What a user wrote, in a flag or a file, and where. Both go through the same checks in this form.
struct Value {
  enum class Kind { null, boolean, number, text, list, object };

  Kind kind = Kind::null;
  std::string text;          // Of a boolean, a number or a text.
  std::vector<Value> items;  // Of a list or an object.
  std::string key;           // In its object.
  std::string origin;        // "--intensity", or "config.json: gpus[0].intensity".

  static Value boolean(bool on);
  static Value number(double amount);
  static Value string(std::string_view characters);
  static Value list() { return {.kind = Kind::list}; }
  static Value object() { return {.kind = Kind::object}; }

  bool is_scalar() const { return kind == Kind::boolean || kind == Kind::number || kind == Kind::text; }

  // The member of an object, unless it is missing or null.
  const Value* find(std::string_view name) const;

  // Adds a member to an object, or replaces it.
  Value& set(std::string_view name, Value value);
  // A text with this value's origin.
  Value with_text(std::string_view characters) const;
  // These throw a UsageError that begins with the origin.
  [[noreturn]] void refuse(std::string_view reason) const;
  [[noreturn]] void expected(std::string_view what) const;
};

// In double quotes, and safe and short enough for a message.
std::string in_quotes(std::string_view text);

}  // namespace sluice::config
