#include "net/protocols/common/fields.h"

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>

#include "base/text.h"
#include "crypto/words.h"
#include "net/protocols/common/limits.h"

namespace sluice {
namespace {

bool mentions(std::string_view text, std::initializer_list<std::string_view> phrases) {
  const std::string lower = lower_case(text);
  return std::ranges::any_of(phrases, [&](std::string_view it) { return lower.find(it) != lower.npos; });
}

// Nothing, unless it is a string of at most so many hex digits.
std::optional<std::string_view> hex_digits(const Json& value, std::size_t most = std::string_view::npos) {
  std::string_view text = value.string().value_or("?");
  if (text.starts_with("0x") || text.starts_with("0X")) text.remove_prefix(2);
  if (text.size() > most || text.find_first_not_of("0123456789abcdefABCDEF") != text.npos)
    return std::nullopt;
  return text;
}

}  // namespace

std::optional<std::string> error_of(const Json& reply) {
  const Json& error = reply["error"];
  if (error.is_null() || error.boolean() == false) return std::nullopt;
  for (const Json* text : {&error["message"], &error[1], &error, &reply["detail"]}) {
    if (text->string()) return std::string(*text->string());
  }
  return error.text();
}

Verdict verdict_in(const Json& reply) {
  if (auto error = error_of(reply)) return rejection_for(std::move(*error));
  const Json& result = reply["result"];
  const std::string_view status = result["status"].string().value_or("OK");
  if (status != "OK") return rejection_for(std::string(status));
  const Json& flag = result.is_array() ? result[0] : result;
  if (result.is_object() || flag.boolean() == true || flag.string() == "true") return {.accepted = true};
  return rejection_for(
      std::string(result[1].string().value_or(reply["reject-reason"].string().value_or(""))));
}

Verdict rejection_for(std::string reason) {
  const bool stale = mentions(reason, {"stale", "expired", "outdated", "job not found", "unknown job",
                                       "invalid job", "old job", "wrong work", "nojob"});
  return {.reason = std::move(reason), .stale = stale};
}

bool is_unknown_method(const Json& reply) {
  constexpr double method_not_found = -32601;
  return reply["error"]["code"].number() == method_not_found ||
         mentions(verdict_in(reply).reason,
                  {"method", "unsupported request", "unknown request", "invalid request"});
}

void check_login(const Json& reply) {
  const Verdict verdict = verdict_in(reply);
  const Json& result = reply["result"];
  const Json& flag = result.is_array() ? result[0] : result;
  const bool says_no = result.is_null() || flag.boolean() == false || flag.string() == "false";
  if (!error_of(reply) && !says_no && (verdict.accepted || !result.is_object())) return;

  if (verdict.reason.empty()) throw LoginError("the pool refuses the login, and gives no reason");
  const std::string words = fmt::format("the pool says \"{}\"", verdict.reason);
  if (is_unknown_method(reply)) throw DialectError(words);
  throw LoginError(words);
}

std::optional<std::string> rig_name(const PoolSettings& pool) {
  return pool.worker_id ? pool.worker_id : pool.rig_id;
}

std::string login_with_rig(const PoolSettings& pool) {
  const auto rig = rig_name(pool);
  const std::size_t dot = pool.user.rfind('.');
  const bool names_rig = pool.user.find('/') != std::string::npos ||
                         (dot != std::string::npos && !is_second_wallet(pool.user.substr(dot + 1)));
  return !rig || names_rig ? pool.user : pool.user + '.' + *rig;
}

bool is_second_wallet(std::string_view suffix) {
  constexpr std::size_t longest_rig_name = 32;
  return suffix.size() > longest_rig_name || suffix.starts_with("zil1") || suffix.starts_with("0x");
}

std::optional<std::uint64_t> whole_number(const Json& value) {
  return value.string() ? parse_whole(*value.string()) : value.unsigned_integer();
}

std::string read_id(const Json& value, std::string_view what) {
  if (!value.string() && !value.number())
    throw ProtocolError(fmt::format("{} is missing, or is not a string", what));
  if (value.text().size() > limits::id_bytes + std::string_view("\"\"").size()) {
    throw ProtocolError(fmt::format("{} is longer than {} bytes", what, limits::id_bytes));
  }
  return value.string() ? std::string(*value.string()) : value.text();
}

Bytes read_hex(const Json& value, std::string_view what) {
  std::optional<Bytes> bytes = from_hex(hex_digits(value).value_or("?"));
  if (!bytes) throw ProtocolError(fmt::format("{} is missing, or is not whole bytes in hex", what));
  return std::move(*bytes);
}

Bytes read_hex(const Json& value, std::string_view what, std::size_t size) {
  Bytes bytes = read_hex(value, what);
  if (bytes.size() != size)
    throw ProtocolError(fmt::format("{} has {} bytes, not {}", what, bytes.size(), size));
  return bytes;
}

Hash read_hash(const Json& value, std::string_view what) {
  return little_words<Hash>(read_hex(value, what, sizeof(Hash)));
}

std::optional<std::uint64_t> hex_number(const Json& value) {
  const std::string digits(hex_digits(value, 16).value_or(""));
  if (digits.empty()) return std::nullopt;
  return std::stoull(digits, nullptr, 16);
}

Target read_target(const Json& value) {
  const auto digits = hex_digits(value, 64);
  if (!digits) throw ProtocolError("a job's target is missing, or is not up to 64 hex digits");
  const Target target = Target::from_number(read_hash(fmt::format("{:0>64}", *digits), ""), ByteOrder::big);
  if (target == Target()) throw ProtocolError("a job's target is zero, which no hash can meet");
  return target;
}

NonceSpace read_nonce_prefix(const Json& value) {
  const auto digits = value.is_null() ? "" : hex_digits(value, 10);
  if (!digits) throw ProtocolError("the extranonce is not up to 10 hex digits");
  return {.free_bits = static_cast<unsigned>(64 - 4 * digits->size()),
          .prefix = std::stoull(fmt::format("{:0<16}", *digits), nullptr, 16)};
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
  const Bytes bytes = read_hex(value, "a job's target");
  if (bytes.size() != 4 && bytes.size() != 8) {
    throw ProtocolError(fmt::format("a job's target has {} hex digits, not 8 or 16", 2 * bytes.size()));
  }
  const std::uint64_t bound = load_integer(bytes, ByteOrder::little);
  if (bound == 0) throw ProtocolError("a job's target is zero, which no hash can meet");
  return Target::below(bytes.size() == 8 ? bound : UINT64_MAX / (UINT32_MAX / bound));
}

std::optional<std::uint64_t> read_height(const Json& value, const Algorithm& algorithm) {
  const std::optional<std::uint64_t> height =
      value.string().value_or("").starts_with("0x") ? hex_number(value) : whole_number(value);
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

const Algorithm* read_algorithm(const Json& value, std::string_view protocol) {
  if (value.is_null() || value.string() == "") return nullptr;
  const std::string_view name = value.string().value_or("");
  const Algorithm* const algorithm = find_algorithm(name);
  if (algorithm == nullptr) {
    throw AlgorithmError(fmt::format(
        "a job asks for an algorithm that sluice does not support: {}. {}Choose a pool or port for one of "
        "those in sluice --help",
        value.text(), is_randomx(name) ? "That is RandomX, as Monero uses, which is made for CPUs. " : ""));
  }
  if (algorithm->dialect != protocol) {
    throw AlgorithmError(
        fmt::format("a job asks for {0}, whose pools speak another dialect; try -a {0}", algorithm->name));
  }
  return algorithm;
}

}  // namespace sluice
