#include "net/dialects/fields.h"

#include <fmt/core.h>

#include <limits>

#include "net/limits.h"
#include "net/protocol_error.h"

namespace sluice {
namespace {

Bytes read_hex(const Json& value, std::string_view what) {
  std::optional<Bytes> bytes = value.string() ? from_hex(*value.string()) : std::nullopt;
  if (!bytes) throw ProtocolError(fmt::format("{} is missing, or is not whole bytes in hex", what));
  return std::move(*bytes);
}

}  // namespace

std::optional<std::string> error_of(const Json& reply) {
  const Json& error = reply["error"];
  if (error.is_null() || error.boolean() == false) return std::nullopt;
  for (const Json* text : {&error["message"], &error[1], &error}) {
    if (text->string()) return std::string(*text->string());
  }
  return error.text();
}

std::string read_id(const Json& value, std::string_view what) {
  if (!value.string()) throw ProtocolError(fmt::format("{} is missing, or is not a string", what));
  if (value.text().size() > limits::id_bytes + std::string_view("\"\"").size()) {
    throw ProtocolError(fmt::format("{} is longer than {} bytes", what, limits::id_bytes));
  }
  return std::string(*value.string());
}

Bytes read_blob(const Json& value, const Algorithm& algorithm) {
  Bytes blob = read_hex(value, "a job's blob");
  if (blob.size() < algorithm.min_input || blob.size() > algorithm.max_input) {
    throw ProtocolError(fmt::format("a job's blob has {} bytes, and {} takes {} to {}", blob.size(),
                                    algorithm.name, algorithm.min_input, algorithm.max_input));
  }
  return blob;
}

Target read_short_target(const Json& value) {
  constexpr std::uint64_t max32 = std::numeric_limits<std::uint32_t>::max();
  constexpr std::uint64_t max64 = std::numeric_limits<std::uint64_t>::max();

  const Bytes bytes = read_hex(value, "a job's target");
  if (bytes.size() != 4 && bytes.size() != 8) {
    throw ProtocolError(fmt::format("a job's target has {} hex digits, not 8 or 16", 2 * bytes.size()));
  }
  const std::uint64_t bound = load_integer(bytes, ByteOrder::little);
  if (bound == 0) throw ProtocolError("a job's target is zero, which no hash can meet");
  return Target::below(bytes.size() == 8 ? bound : max64 / (max32 / bound));
}

const Algorithm& read_algorithm(const Json& value, const Algorithm& fallback) {
  if (value.is_null() || value.string() == "") return fallback;
  const Algorithm* const algorithm = find_algorithm(value.string().value_or(""));
  if (algorithm == nullptr) {
    throw ProtocolError(
        fmt::format("a job asks for an algorithm that sluice does not support: {}", value.text()));
  }
  if (algorithm->dialect != fallback.dialect) {
    throw ProtocolError(
        fmt::format("a job asks for {0}, whose pools speak another dialect; try -a {0}", algorithm->name));
  }
  return *algorithm;
}

}  // namespace sluice
