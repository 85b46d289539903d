// JSON without surprises: parsing has a depth limit, and no accessor can fail on a wrong type.
#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sluice {

class JsonError : public std::runtime_error {
 public:
  JsonError(const std::string& message, std::size_t offset) : std::runtime_error(message), offset_(offset) {}

  std::size_t offset() const { return offset_; }  // In bytes, from the start of the text.

 private:
  std::size_t offset_;
};

// A value of any JSON type. Objects keep the order of their members, and repeated keys.
class Json {
 public:
  enum class Type { null, boolean, number, string, array, object };
  enum class Syntax { strict, relaxed };  // Relaxed: comments, trailing commas and a byte-order mark.
  struct Member;

  static constexpr std::size_t max_depth = 32;

  // Throws JsonError.
  static Json parse(std::string_view text, Syntax syntax = Syntax::strict);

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

  Type type() const { return type_; }
  bool is_null() const { return type_ == Type::null; }
  bool is_array() const { return type_ == Type::array; }
  bool is_object() const { return type_ == Type::object; }

  // Nothing, for a value of another type. An integer may be written 3, 3.0 or 3e0.
  std::optional<bool> boolean() const;
  std::optional<double> number() const;
  std::optional<std::uint64_t> unsigned_integer() const;
  std::optional<std::string_view> string() const;

  // Empty, for a value of another type.
  const std::vector<Json>& items() const { return items_; }
  const std::vector<Member>& members() const { return members_; }

  // Null, if there is no such member or item. Of repeated keys, the last counts.
  const Json& operator[](std::string_view key) const;
  const Json& operator[](std::size_t index) const;

  std::string text() const;    // On one line, with no spaces.
  std::string pretty() const;  // Indented by two spaces.

 private:
  class Builder;
  template <class Writer>
  void write(Writer& writer) const;

  Type type_ = Type::null;
  std::string scalar_;  // A string's content, or how a number or a boolean is written.
  double number_ = 0;
  std::vector<Json> items_;
  std::vector<Member> members_;
};

struct Json::Member {
  std::string key;
  Json value;
};

}  // namespace sluice
