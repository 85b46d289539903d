#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include "net/protocols/common/fields.h"
#include "net/protocols/common/stratum.h"
#include "net/protocols/ethash/ethash.h"

namespace sluice {
namespace {

class EthereumStratum final : public StratumDialect {
 public:
  explicit EthereumStratum(const PoolSettings& pool) : StratumDialect(pool) {}

  // Only the miner's own digits of the nonce.
  Json submission(const Share& share) override {
    const std::string nonce = to_hex(share.nonce_bytes()).substr(16 - share.job->nonce_space.free_bits / 4);
    return request("mining.submit", Json::array({pool().user, share.job->id, nonce}));
  }

  std::optional<Json> rate_report(double hashes_per_second) override {
    return request("eth_submitHashrate", rate_params(hashes_per_second, pool()));
  }

 private:
  Json subscription_params() const override { return Json::array({pool().agent(), "EthereumStratum/1.0.0"}); }
  void set_extranonce(const Json& prefix, const Json& /*size*/) override {
    nonces_ = read_nonce_prefix(prefix);
  }

  Job read_job(const Json& params) const override {
    Job job = read_dataset_job(*pool().algorithm, params[2], params[1], nullptr);
    job.id = read_id(params[0], "a job's id");
    job.target = target();
    job.hashes_per_difficulty = hashes_at_difficulty_one;
    job.nonce_space = nonces_;
    job.clean = params[3].boolean().value_or(true);
    return job;
  }

  NonceSpace nonces_;
};

}  // namespace

DialectKind ethereum_stratum_dialect() {
  return {.name = "etchash",
          .key = "ethereum-stratum",
          .title = "EthereumStratum/1.0.0",
          .longest_silence = std::chrono::minutes(5),
          .make = [](const PoolSettings& pool) -> std::unique_ptr<Dialect> {
            return std::make_unique<EthereumStratum>(pool);
          }};
}

}  // namespace sluice
