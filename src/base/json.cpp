#include "base/json.h"

#include <fmt/format.h>
#include <rapidjson/encodedstream.h>
#include <rapidjson/error/en.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/prettywriter.h>
#include <rapidjson/reader.h>
#include <rapidjson/stringbuffer.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdlib>

#include "base/text.h"

namespace sluice {
namespace {

const Json& null_value() {
  static const Json null;
  return null;
}

rapidjson::SizeType length_of(const std::string& text) {
  return static_cast<rapidjson::SizeType>(text.size());
}

// RapidJSON 1.1.0 overflows an int, and reads outside a table, on exponents such as 1e-99999999999. So
// numbers are converted here, and a negative exponent of five digits or more is not shown to it at all.
std::optional<std::size_t> find_huge_exponent(std::string_view text) {
  constexpr std::string_view digits = "0123456789";
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::string_view rest = text.substr(i);
    if (rest.starts_with('"')) {
      for (++i; i < text.size() && text[i] != '"'; ++i) i += text[i] == '\\' ? 1 : 0;
    } else if (rest.starts_with("//") || rest.starts_with("/*")) {
      i = text.find(rest[1] == '/' ? "\n" : "*/", i + 2);
      if (i == std::string_view::npos) break;
      if (text[i] == '*') ++i;
    } else if (rest.starts_with("e-") || rest.starts_with("E-")) {
      const std::string_view exponent = rest.substr(2, 5);
      if (exponent.size() == 5 && exponent.find_first_not_of(digits) == std::string_view::npos) return i;
    }
  }
  return std::nullopt;
}

// Without the byte-order mark. UTF-8 passes unchecked, so that a stray byte in a comment does no harm.
std::string in_utf8(std::string_view bytes) {
  const std::string padded = std::string(bytes) + std::string(4, '\0');  // The stream looks four bytes ahead.
  rapidjson::MemoryStream memory(padded.data(), padded.size());
  rapidjson::AutoUTFInputStream<unsigned, rapidjson::MemoryStream> stream(memory);
  rapidjson::StringBuffer text;
  while (memory.Tell() <= bytes.size()) {
    if (stream.GetType() == rapidjson::kUTF8) {
      text.Put(static_cast<char>(stream.Take()));
    } else if (!rapidjson::Transcoder<rapidjson::AutoUTF<unsigned>, rapidjson::UTF8<>>::Transcode(stream,
                                                                                                  text)) {
      throw JsonError("a damaged character", {text.GetString(), text.GetSize()}, text.GetSize());
    }
  }
  return {text.GetString(), text.GetSize()};
}

}  // namespace

JsonError::JsonError(const std::string& message, std::string_view text, std::size_t offset)
    : std::runtime_error(message),
      text_(std::make_shared<const std::string>(text)),
      offset_(std::min(offset, text.size())) {}

// Receives the parser's events. Refusing to go deeper also bounds the parser's recursion.
class Json::Builder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Builder> {
 public:
  bool Null() { return put({}); }
  bool Bool(bool value) { return put(value); }
  bool String(const char* text, rapidjson::SizeType size, bool) { return put(std::string_view(text, size)); }

  bool RawNumber(const char* text, rapidjson::SizeType size, bool) {
    Json value;
    value.type_ = Type::number;
    value.scalar_.assign(text, size);
    value.number_ = std::strtod(value.scalar_.c_str(), nullptr);
    return std::isfinite(value.number_) ? put(std::move(value)) : refuse("number too big");
  }

  bool Key(const char* text, rapidjson::SizeType size, bool) {
    if (open_.size() > kept_depth_) return true;
    const std::string_view key(text, size);
    open_.back().add(key, {});
    if (key == limits.skipped_key) kept_depth_ = open_.size();
    return true;
  }

  bool StartObject() { return open(object()); }
  bool StartArray() { return open(array()); }
  bool EndObject(rapidjson::SizeType) { return close(); }
  bool EndArray(rapidjson::SizeType) { return close(); }

  rapidjson::ParseResult read(const std::string& text, Syntax syntax) {
    constexpr unsigned strict = rapidjson::kParseNumbersAsStringsFlag;
    constexpr unsigned relaxed = strict | rapidjson::kParseCommentsFlag | rapidjson::kParseTrailingCommasFlag;
    rapidjson::MemoryStream stream(text.data(), text.size());
    rapidjson::Reader reader;
    return syntax == Syntax::relaxed ? reader.Parse<relaxed>(stream, *this)
                                     : reader.Parse<strict>(stream, *this);
  }

  JsonLimits limits;
  Json root;
  std::string refusal;

 private:
  bool open(Json container) {
    if (open_.size() == max_depth) return refuse(fmt::format("nested more than {} levels deep", max_depth));
    open_.push_back(std::move(container));
    return true;
  }

  bool close() {
    Json container = std::move(open_.back());
    open_.pop_back();
    return put(std::move(container));
  }

  bool put(Json value) {
    if (open_.size() > kept_depth_) return true;
    kept_depth_ = max_depth;
    if (++values_ > limits.max_values) return refuse(fmt::format("more than {} values", limits.max_values));
    if (open_.empty()) {
      root = std::move(value);
    } else if (open_.back().is_array()) {
      open_.back().push(std::move(value));
    } else {
      open_.back().members_.back().value = std::move(value);
    }
    return true;
  }

  bool refuse(std::string reason) {
    refusal = std::move(reason);
    return false;
  }

  std::vector<Json> open_;
  std::size_t kept_depth_ = max_depth;  // Values that lie deeper are skipped.
  std::size_t values_ = 0;
};

Json Json::parse(std::string_view text, Syntax syntax, const JsonLimits& limits) {
  std::string whole = syntax == Syntax::relaxed ? in_utf8(text) : std::string(text);
  // The parser ends a comment only at a line feed, and would pass over all that follows a lone return.
  for (auto at = whole.find('\r'); at != std::string::npos; at = whole.find('\r', at + 1)) {
    if (whole[at + 1] != '\n') whole[at] = '\n';
  }
  // The parser would take a zero byte for the end of the text.
  if (const auto zero = whole.find('\0'); zero != std::string::npos)
    throw JsonError("a zero byte", whole, zero);
  if (const auto exponent = find_huge_exponent(whole)) throw JsonError("exponent too long", whole, *exponent);

  Builder builder;
  builder.limits = limits;
  rapidjson::ParseResult result = builder.read(whole + '\n', syntax);  // A comment needs its line's end.
  const bool lacks_braces = syntax == Syntax::relaxed &&
                            (builder.root.string() || result.Code() == rapidjson::kParseErrorDocumentEmpty);
  if (lacks_braces) result = builder.read('{' + whole + "\n}", syntax);
  if (!result.IsError()) return std::move(builder.root);

  std::string message = builder.refusal;
  if (message.empty()) {
    // A sentence, which callers want as a phrase.
    message = rapidjson::GetParseError_En(result.Code());
    message.front() = static_cast<char>(std::tolower(message.front()));
    if (message.ends_with('.')) message.pop_back();
  }
  throw JsonError(message, whole, result.Offset() - (lacks_braces ? 1 : 0));
}

Json::Json() = default;
Json::Json(const Json&) = default;
Json::Json(Json&&) noexcept = default;
Json& Json::operator=(const Json&) = default;
Json& Json::operator=(Json&&) noexcept = default;
Json::~Json() = default;

Json::Json(bool value) : type_(Type::boolean), scalar_(value ? "true" : "false") {}
Json::Json(std::string_view value) : type_(Type::string), scalar_(value) {}

Json::Json(double value)
    : type_(std::isfinite(value) ? Type::number : Type::null),
      scalar_(fmt::format("{}", value)),
      number_(value) {}

Json::Json(std::int64_t value)
    : type_(Type::number), scalar_(std::to_string(value)), number_(static_cast<double>(value)) {}

Json::Json(std::uint64_t value)
    : type_(Type::number), scalar_(std::to_string(value)), number_(static_cast<double>(value)) {}

Json Json::array(std::vector<Json> items) {
  Json result;
  result.type_ = Type::array;
  result.items_ = std::move(items);
  return result;
}

Json Json::object(std::vector<Member> members) {
  Json result;
  result.type_ = Type::object;
  result.members_ = std::move(members);
  return result;
}

Json Json::object() {
  return object(std::vector<Member>());
}

Json& Json::push(Json item) {
  if (!is_array()) *this = array();
  items_.push_back(std::move(item));
  return *this;
}

Json& Json::add(std::string_view key, Json value) {
  if (!is_object()) *this = object();
  members_.push_back({std::string(key), std::move(value)});
  return *this;
}

Json& Json::set(std::string_view key, Json value) {
  std::erase_if(members_, [&](const Member& member) { return member.key == key; });
  return add(key, std::move(value));
}

Json& Json::from(std::string origin) {
  origin_ = std::move(origin);
  return *this;
}

std::optional<bool> Json::boolean() const {
  if (type_ != Type::boolean) return std::nullopt;
  return scalar_ == "true";
}

std::optional<double> Json::number() const {
  if (type_ != Type::number) return std::nullopt;
  return number_;
}

std::optional<std::uint64_t> Json::unsigned_integer() const {
  if (type_ != Type::number) return std::nullopt;
  if (const auto exact = parse_whole(scalar_)) return exact;
  if (number_ < 0 || number_ >= 0x1p64 || number_ != std::floor(number_)) return std::nullopt;
  return static_cast<std::uint64_t>(number_);
}

std::optional<std::string_view> Json::string() const {
  if (type_ != Type::string) return std::nullopt;
  return scalar_;
}

const Json& Json::operator[](std::string_view key) const {
  const Json* found = &null_value();
  for (const Member& member : members_) {
    if (member.key == key) found = &member.value;
  }
  return *found;
}

const Json& Json::operator[](std::size_t index) const {
  return index < items_.size() ? items_[index] : null_value();
}

const Json* Json::find(std::string_view key) const {
  const Json& member = (*this)[key];
  return member.is_null() ? nullptr : &member;
}

template <class Writer>
void Json::write(Writer& writer) const {
  switch (type_) {
    case Type::null:
      writer.Null();
      break;
    case Type::boolean:
    case Type::number:
      writer.RawValue(scalar_.c_str(), scalar_.size(), rapidjson::kNumberType);
      break;
    case Type::string:
      writer.String(scalar_.c_str(), length_of(scalar_));
      break;
    case Type::array:
      writer.StartArray();
      for (const Json& item : items_) item.write(writer);
      writer.EndArray();
      break;
    case Type::object:
      writer.StartObject();
      for (const auto& [key, value] : members_) {
        writer.Key(key.c_str(), length_of(key));
        value.write(writer);
      }
      writer.EndObject();
      break;
  }
}

std::string Json::text() const {
  rapidjson::StringBuffer buffer;
  rapidjson::Writer<rapidjson::StringBuffer> writer(buffer);
  write(writer);
  return {buffer.GetString(), buffer.GetSize()};
}

std::string Json::pretty() const {
  rapidjson::StringBuffer buffer;
  rapidjson::PrettyWriter<rapidjson::StringBuffer> writer(buffer);
  writer.SetIndent(' ', 2);
  write(writer);
  return {buffer.GetString(), buffer.GetSize()};
}

}  // namespace sluice
