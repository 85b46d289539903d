#pragma once

// The dialects of KawPow and Etchash, and the fields that they share. Each reader throws ProtocolError.

#include <string_view>
#include <vector>
#include "net/protocols/common/dialect.h"

namespace sluice {

DialectKind kawpow_dialect();
DialectKind ethereum_stratum_dialect();
DialectKind eth_proxy_dialect();

// Up to 64 hex digits, with or without 0x. A short one has lost its leading zeros.
Hash read_number256(const Json& value, std::string_view what);
// Hex digits that fix the top of a nonce.
NonceSpace read_nonce_prefix(const Json& value);

// The height follows from the seed if none is given, and else must agree with it.
Job read_dataset_job(const Algorithm& algorithm, const Json& header, const Json& seed, const Json& height);

// "0x..." of a share's nonce, header and mix.
std::vector<Json> nonce_header_and_mix(const Share& share);
// The parameters of eth_submitHashrate.
Json rate_params(double hashes_per_second, const PoolSettings& pool);

}  // namespace sluice
