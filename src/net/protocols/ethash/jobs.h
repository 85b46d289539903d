// What the dialects of Ethash and its relatives share. Each reader throws ProtocolError.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "net/protocols/common/dialect.h"

namespace sluice {

// Ethash goes by the seed, and ProgPoW by the height. The other of the two only serves to tell that the pool
// is for another coin. The caller adds the id and the target.
Job read_ethash_job(const Algorithm& algorithm, const Json& header, const Json& seed, const Json& height);
// A warning, once for each pool, if the job's seed was ignored.
std::optional<std::string> seed_warning(const Job& job, const Json& seed, PoolQuirks& quirks);
// Whether the value is the seed of some epoch.
bool is_seed(const Json& value);

// "0x..." of a share's nonce, header and mix.
std::vector<Json> nonce_header_and_mix(const Share& share);
// The parameters of a "mining.submit" that has those three.
Json whole_share_params(const std::string& login, const Share& share);
// The parameters of eth_submitHashrate.
Json hashrate_params(double hashes_per_second, const PoolSettings& pool);

// A random job for the demo pool, and its fields in hex, which each dialect announces in its own order.
struct EthashDemoJob {
  EthashDemoJob(const Algorithm& algorithm, std::uint64_t height, const Target& share_target);

  std::string header = to_hex(random_bytes(32));
  std::string seed;
  std::string target;
  Job job;
};

}  // namespace sluice
