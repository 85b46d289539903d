// JSON without surprises: parsing has a depth limit, and no accessor can fail on a wrong type.
#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sluice {

class JsonError : public std::runtime_error {
 public:
  JsonError(const std::string& message, std::string_view text, std::size_t offset);

  // The text on either side of the mistake, in UTF-8.
  std::string_view before() const { return std::string_view(*text_).substr(0, offset_); }
  std::string_view after() const { return std::string_view(*text_).substr(offset_); }
  std::size_t offset() const { return offset_; }

 private:
  std::shared_ptr<const std::string> text_;
  std::size_t offset_;
};

// What keeps a large text cheap to parse.
struct JsonLimits {
  std::size_t max_values = SIZE_MAX;            // More is an error. Skipped values do not count.
  std::optional<std::string_view> skipped_key;  // An array or object under this key is read as empty.
};

// A value of any JSON type. Objects keep the order of their members, and repeated keys.
class Json {
 public:
  // Relaxed is for files that people edit: UTF-16 too, a byte-order mark, comments, trailing commas, and an
  // object's members without its braces.
  enum class Syntax { strict, relaxed };
  struct Member;

  static constexpr std::size_t max_depth = 32;

  // Throws JsonError.
  static Json parse(std::string_view text, Syntax syntax = Syntax::strict, const JsonLimits& limits = {});

  Json();
  Json(std::nullptr_t) : Json() {}
  Json(bool value);
  Json(double value);  // Null, unless it is finite.
  Json(std::int64_t value);
  Json(std::uint64_t value);
  template <std::signed_integral T>
  Json(T value) : Json(std::int64_t{value}) {}
  template <std::unsigned_integral T>
  Json(T value) : Json(std::uint64_t{value}) {}
  Json(std::string_view value);
  Json(const std::string& value) : Json(std::string_view(value)) {}
  Json(const char* value) : Json(std::string_view(value)) {}
  template <class T>
  Json(const std::optional<T>& value) : Json(value ? Json(*value) : Json()) {}

  // Json::object({{"id", 1}, {"params", Json::array({"a", true})}})
  static Json array(std::vector<Json> items = {});
  static Json object(std::vector<Member> members);
  static Json object();

  Json(const Json&);
  Json(Json&&) noexcept;
  Json& operator=(const Json&);
  Json& operator=(Json&&) noexcept;
  ~Json();

  // Both append, and make this an array or an object if it was none.
  Json& push(Json item);
  Json& add(std::string_view key, Json value);

  // Replaces the members of that key.
  Json& set(std::string_view key, Json value);

  // Where a user wrote it, for messages: "--intensity", or "config.json: gpus[0].intensity".
  const std::string& origin() const { return origin_; }
  Json& from(std::string origin);
  // A string with this value's origin.
  Json with_text(std::string_view text) const { return Json(text).from(origin_); }

  bool is_null() const { return type_ == Type::null; }
  bool is_array() const { return type_ == Type::array; }
  bool is_object() const { return type_ == Type::object; }

  // Nothing, for a value of another type. An integer may be written 3, 3.0 or 3e0.
  std::optional<bool> boolean() const;
  std::optional<double> number() const;
  std::optional<std::uint64_t> unsigned_integer() const;
  std::optional<std::string_view> string() const;

  // Empty, for a value of another type.
  const std::string& scalar() const { return scalar_; }  // A string, or a number or boolean as it is written.
  const std::vector<Json>& items() const { return items_; }
  const std::vector<Member>& members() const { return members_; }

  // Null, if there is no such member or item. Of repeated keys, the last counts.
  const Json& operator[](std::string_view key) const;
  const Json& operator[](std::size_t index) const;
  const Json* find(std::string_view key) const;  // Unless it is missing or null.

  std::string text() const;    // On one line, with no spaces.
  std::string pretty() const;  // Indented by two spaces.

 private:
  enum class Type { null, boolean, number, string, array, object };
  class Builder;
  template <class Writer>
  void write(Writer& writer) const;

  Type type_ = Type::null;
  std::string scalar_;
  double number_ = 0;
  std::vector<Json> items_;
  std::vector<Member> members_;
  std::string origin_;
};

struct Json::Member {
  std::string key;
  Json value;
};

}  // namespace sluice
