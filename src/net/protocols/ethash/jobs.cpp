#include "net/protocols/ethash/jobs.h"

#include <fmt/format.h>

#include <cstdint>
#include <utility>

#include "base/text.h"
#include "crypto/ethash/algorithms.h"
#include "net/protocols/common/fields.h"

namespace sluice {
namespace {

std::optional<Hash> seed_in(const Json& value) {
  const std::string_view text = value.string().value_or("");
  return hash_from_hex(text.substr(text.starts_with("0x") ? 2 : 0));
}

bool fits(const Algorithm& algorithm, std::optional<std::uint64_t> height, const std::optional<Hash>& seed) {
  return height && *height <= algorithm.max_height &&
         ethash::parameters_of(algorithm).epochs.at(*height).seed == seed;
}

// Ravencoin's solo proxy sends the old seed with the first block of an epoch.
bool fits_or_lags(const Algorithm& algorithm, std::uint64_t height, const std::optional<Hash>& seed) {
  return fits(algorithm, height, seed) ||
         (ethash::parameters_of(algorithm).progpow && fits(algorithm, height - 1, seed));
}

[[noreturn]] void refuse_seed(const Algorithm& algorithm, std::optional<std::uint64_t> height,
                              const std::optional<Hash>& seed) {
  std::vector<std::string> fitting;
  for (const Algorithm& other : algorithms()) {
    if (other.family == algorithm.family && fits(other, height, seed)) fitting.emplace_back(other.name);
  }
  throw AlgorithmError(fmt::format(
      "a job's seed {} of {}. Is this pool for another coin?{}",
      height ? fmt::format("contradicts its height, {}, by the rules", *height) : "belongs to no epoch",
      algorithm.name, fitting.empty() ? "" : " It fits " + join(fitting, " and ")));
}

std::uint64_t height_to_mine(const Algorithm& algorithm, const Json& seed_field, const Json& height_field) {
  const ethash::Parameters& parameters = ethash::parameters_of(algorithm);
  const std::optional<Hash> seed = seed_in(seed_field);
  // What follows an Ethash job's target may be anything.
  const std::optional<std::uint64_t> height = parameters.progpow      ? read_height(height_field, algorithm)
                                              : height_field.string() ? hex_number(height_field)
                                                                      : height_field.unsigned_integer();
  if (height && fits_or_lags(algorithm, *height, seed)) return *height;
  if (const auto first = seed && !parameters.progpow ? parameters.epochs.height_of(*seed) : std::nullopt)
    return *first;
  // Zeros are the first epoch's seed, but more often stand for none.
  if (!height || *height > algorithm.max_height || (seed != Hash{} && is_seed(seed_field)))
    refuse_seed(algorithm, height, seed);
  return *height;
}

}  // namespace

Job read_ethash_job(const Algorithm& algorithm, const Json& header, const Json& seed, const Json& height) {
  Job job{.algorithm = &algorithm,
          .input = read_hex(header, "a job's header", 32),
          .nonce_space = {.free_bits = 64}};
  job.input.resize(algorithm.max_input);
  job.height = height_to_mine(algorithm, seed, height);
  return job;
}

std::optional<std::string> seed_warning(const Job& job, const Json& seed, PoolQuirks& quirks) {
  if (fits_or_lags(*job.algorithm, *job.height, seed_in(seed)) || std::exchange(quirks.warned_of_seed, true))
    return std::nullopt;
  return "the pool's seed belongs to no epoch, so its jobs are mined by their height";
}

bool is_seed(const Json& value) {
  const std::optional<Hash> seed = seed_in(value);
  return seed && ethash::EpochRule().height_of(*seed);
}

std::vector<Json> nonce_header_and_mix(const Share& share) {
  return {"0x" + to_hex(share.nonce_bytes()), "0x" + to_hex(ByteView(share.job->input).first(32)),
          "0x" + to_hex(share.digest.mix.value_or(Hash{}))};
}

Json whole_share_params(const std::string& login, const Share& share) {
  Json params = Json::array({login, share.job->id});
  for (const Json& field : nonce_header_and_mix(share)) params.push(field);
  return params;
}

Json hashrate_params(double hashes_per_second, const PoolSettings& pool) {
  // The id only tells one of a wallet's rigs from another.
  static const Bytes salt = random_bytes(8);
  const std::string name = rig_name(pool).value_or(to_hex(salt));
  return Json::array({fmt::format("0x{:064x}", static_cast<std::uint64_t>(hashes_per_second)),
                      "0x" + to_hex(sha256(bytes_of(pool.user + name)))});
}

EthashDemoJob::EthashDemoJob(const Algorithm& algorithm, std::uint64_t height, const Target& share_target)
    : seed(to_hex(ethash::parameters_of(algorithm).epochs.at(height).seed)),
      target(to_hex(share_target.big_endian())),
      job(read_ethash_job(algorithm, header, seed, height)) {
  job.id = header.substr(0, 16);
  job.target = share_target;
}

}  // namespace sluice
