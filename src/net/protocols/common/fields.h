// Parts of messages that dialects have in common. Each reader throws ProtocolError for a bad value.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/json.h"
#include "crypto/algorithm.h"
#include "net/protocols/common/dialect.h"
#include "work/target.h"

namespace sluice {

// The text of a reply's "error", or nothing if it has none.
std::optional<std::string> error_of(const Json& reply);

// Whether a reply reports success. `unexplained` is the reason where it gives none.
Verdict verdict_in(const Json& reply, std::string_view unexplained);

// A string that is short enough to be sent back. `what` names it in an error.
std::string read_id(const Json& value, std::string_view what);

Bytes read_hex(const Json& value, std::string_view what);
Bytes read_hex(const Json& value, std::string_view what, std::size_t size);

// Hex, of a length that the algorithm takes, and with room for the nonce.
Bytes read_blob(const Json& value, const Algorithm& algorithm);

// 8 or 16 hex digits: a little-endian bound on the top 32 or 64 bits of a hash.
Target read_short_target(const Json& value);

// It may be missing, unless the algorithm needs it.
std::optional<std::uint64_t> read_height(const Json& value, const Algorithm& algorithm);

// The algorithm that a job names, which must have this dialect. Null if it names none.
const Algorithm* read_algorithm(const Json& value, std::string_view dialect);

}  // namespace sluice
