// Parts of messages that dialects have in common. Each reader throws ProtocolError for a bad value, which
// `what` names.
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

// Whether a reply reports success, in any of the ways that pools have.
Verdict verdict_in(const Json& reply);
// A rejection for this reason. The reason's words decide whether the share counts as stale.
Verdict rejection_for(std::string reason);

// Whether a reply says that the pool does not know the request.
bool is_unknown_method(const Json& reply);
// Throws LoginError if this reply to a login refuses it, or DialectError if it does not know the request.
void check_login(const Json& reply);

// The rig's name, if the settings have one.
std::optional<std::string> rig_name(const PoolSettings& pool);
// For dialects with no field for a rig: "WALLET.rig1", unless the login names a rig already.
std::string login_with_rig(const PoolSettings& pool);
// Whether the text after a login's dot is another coin's address, and not a rig's name.
bool is_second_wallet(std::string_view suffix);

// Pools write numbers with quotes or without.
std::optional<std::uint64_t> whole_number(const Json& value);

// A string or a number that is short enough to be sent back.
std::string read_id(const Json& value, std::string_view what);

// Hex, with or without 0x.
Bytes read_hex(const Json& value, std::string_view what);
Bytes read_hex(const Json& value, std::string_view what, std::size_t size);
Hash read_hash(const Json& value, std::string_view what);
// Unset unless the value is 1 to 16 hex digits.
std::optional<std::uint64_t> hex_number(const Json& value);

// Up to 64 hex digits, big-endian. A short one has lost its leading zeros.
Target read_target(const Json& value);
// 8 or 16 hex digits: a little-endian bound on the top 32 or 64 bits of a hash.
Target read_short_target(const Json& value);

// Hex digits that fix the top of a 64-bit nonce. Null stands for none.
NonceSpace read_nonce_prefix(const Json& value);

// Hex, of a length that the algorithm takes, and with room for the nonce.
Bytes read_blob(const Json& value, const Algorithm& algorithm);

// A number, or a string in decimal or with 0x. It may be missing, unless the algorithm needs it.
std::optional<std::uint64_t> read_height(const Json& value, const Algorithm& algorithm);

// The algorithm that a job names, which must have this protocol. Null if it names none.
const Algorithm* read_algorithm(const Json& value, std::string_view protocol);

}  // namespace sluice
