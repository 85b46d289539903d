#include "net/protocols/ethash/ethash.h"

#include <fmt/format.h>
#include <cstdint>
#include <string>
#include "crypto/ethash/algorithms.h"
#include "net/protocols/common/fields.h"
#include "net/protocols/common/protocol_error.h"

namespace sluice {
namespace {

std::string read_digits(const Json& value, std::string_view what, std::size_t most) {
  std::string_view text = value.string().value_or("?");
  if (text.starts_with("0x") || text.starts_with("0X")) text.remove_prefix(2);
  if (text.size() > most || text.find_first_not_of("0123456789abcdefABCDEF") != std::string_view::npos) {
    throw ProtocolError(fmt::format("{} is missing, or is not up to {} hex digits", what, most));
  }
  return std::string(text);
}

Hash read_hash(const Json& value, std::string_view what) {
  const auto hash = hash_from_hex(read_digits(value, what, 64));
  if (!hash) throw ProtocolError(fmt::format("{} is not 64 hex digits", what));
  return *hash;
}

// Pools write it as a number, or in hex.
std::uint64_t read_block_height(const Json& value, const Algorithm& algorithm) {
  if (!value.string()) return read_height(value, algorithm).value();
  const std::uint64_t height = std::stoull('0' + read_digits(value, "a job's height", 16), nullptr, 16);
  return read_height(height, algorithm).value();
}

}  // namespace

Hash read_number256(const Json& value, std::string_view what) {
  const Hash number = hash_from_hex(fmt::format("{:0>64}", read_digits(value, what, 64))).value();
  if (number == Hash{}) throw ProtocolError(fmt::format("{} is zero, which no hash can meet", what));
  return number;
}

NonceSpace read_nonce_prefix(const Json& value) {
  const std::string digits = value.is_null() ? "" : read_digits(value, "the extranonce", 10);
  return {.free_bits = static_cast<unsigned>(64 - 4 * digits.size()),
          .prefix = std::stoull(fmt::format("{:0<16}", digits), nullptr, 16)};
}

Job read_dataset_job(const Algorithm& algorithm, const Json& header, const Json& seed, const Json& height) {
  const ethash::Parameters& parameters = ethash::parameters_of(algorithm);
  const Hash given_seed = read_hash(seed, "a job's seed");
  const Hash given_header = read_hash(header, "a job's header");
  Job job{.algorithm = &algorithm,
          .input = Bytes(given_header.begin(), given_header.end()),
          .nonce_space = {.free_bits = 64}};
  job.input.resize(algorithm.max_input);
  const bool goes_by_seed = height.is_null() && !parameters.progpow;
  job.height = goes_by_seed ? parameters.epochs.height_of(given_seed) : read_block_height(height, algorithm);
  if (!job.height)
    throw ProtocolError("a job's seed belongs to no epoch of Etchash. Is this pool for another coin?");
  if (parameters.epochs.at(*job.height).seed != given_seed) {
    throw ProtocolError(
        fmt::format("a job's seed contradicts its height, {}. Is this pool for another coin?", *job.height));
  }
  return job;
}

std::vector<Json> nonce_header_and_mix(const Share& share) {
  return {"0x" + to_hex(share.nonce_bytes()), "0x" + to_hex(ByteView(share.job->input).first(32)),
          "0x" + to_hex(share.digest.mix.value())};
}

Json rate_params(double hashes_per_second, const PoolSettings& pool) {
  // The id only tells one of a wallet's rigs from another.
  static const Bytes salt = random_bytes(8);
  const std::string name = pool.worker_id.value_or(pool.rig_id.value_or(to_hex(salt)));
  return Json::array({fmt::format("0x{:064x}", static_cast<std::uint64_t>(hashes_per_second)),
                      "0x" + to_hex(sha256(bytes_of(pool.user + name)))});
}

}  // namespace sluice
