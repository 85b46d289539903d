#include "net/protocols/common/fields.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "base/text.h"
#include "net/io/limits.h"
#include "net/protocols/common/protocol_error.h"

namespace sluice {

std::optional<std::string> error_of(const Json& reply) {
  const Json& error = reply["error"];
  if (error.is_null() || error.boolean() == false) return std::nullopt;
  for (const Json* text : {&error["message"], &error[1], &error}) {
    if (text->string()) return std::string(*text->string());
  }
  return error.text();
}

Verdict verdict_in(const Json& reply, std::string_view unexplained) {
  if (auto error = error_of(reply)) return {.reason = std::move(*error)};
  const Json& result = reply["result"];
  const std::string_view status = result["status"].string().value_or("OK");
  if (status != "OK") return {.reason = std::string(status)};
  if (result.is_object() || result.boolean() == true) return {.accepted = true};
  return {.reason = std::string(unexplained)};
}

std::string read_id(const Json& value, std::string_view what) {
  if (!value.string()) throw ProtocolError(fmt::format("{} is missing, or is not a string", what));
  if (value.text().size() > limits::id_bytes + std::string_view("\"\"").size()) {
    throw ProtocolError(fmt::format("{} is longer than {} bytes", what, limits::id_bytes));
  }
  return std::string(*value.string());
}

Bytes read_hex(const Json& value, std::string_view what) {
  std::optional<Bytes> bytes = value.string() ? from_hex(*value.string()) : std::nullopt;
  if (!bytes) throw ProtocolError(fmt::format("{} is missing, or is not whole bytes in hex", what));
  return std::move(*bytes);
}

Bytes read_hex(const Json& value, std::string_view what, std::size_t size) {
  Bytes bytes = read_hex(value, what);
  if (bytes.size() != size)
    throw ProtocolError(fmt::format("{} has {} bytes, not {}", what, bytes.size(), size));
  return bytes;
}

Bytes read_blob(const Json& value, const Algorithm& algorithm) {
  Bytes blob = read_hex(value, "a job's blob");
  const NonceField& nonce = algorithm.nonce;
  const std::size_t nonce_end = nonce.offset < 0 ? nonce.size : nonce.position(blob.size()) + nonce.size;
  const std::size_t shortest = std::max(algorithm.min_input, nonce_end);
  if (blob.size() < shortest || blob.size() > algorithm.max_input) {
    throw ProtocolError(fmt::format("a job's blob has {} bytes, and {} takes {} to {}", blob.size(),
                                    algorithm.name, shortest, algorithm.max_input));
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

std::optional<std::uint64_t> read_height(const Json& value, const Algorithm& algorithm) {
  const std::optional<std::uint64_t> height = value.unsigned_integer();
  if (!height && algorithm.needs_height) {
    throw ProtocolError(
        fmt::format("a job's height is missing, or is not a whole number, and {} needs it", algorithm.name));
  }
  if (height > algorithm.max_height) {
    throw ProtocolError(fmt::format("a job's height is {}, and {} takes at most {}", *height, algorithm.name,
                                    algorithm.max_height));
  }
  return height;
}

const Algorithm* read_algorithm(const Json& value, std::string_view dialect) {
  if (value.is_null() || value.string() == "") return nullptr;
  const std::string_view name = value.string().value_or("");
  const Algorithm* const algorithm = find_algorithm(name);
  if (algorithm == nullptr) {
    throw AlgorithmError(fmt::format(
        "a job asks for an algorithm that sluice does not support: {}. {}Choose a pool or port for one of "
        "those in sluice --help",
        value.text(), is_randomx(name) ? "That is RandomX, as Monero uses, which is made for CPUs. " : ""));
  }
  if (algorithm->dialect != dialect) {
    throw AlgorithmError(
        fmt::format("a job asks for {0}, whose pools speak another dialect; try -a {0}", algorithm->name));
  }
  return algorithm;
}

}  // namespace sluice
