// The two Stratum dialects of Ethash and its ProgPoW relatives.
#include <fmt/format.h>

#include <any>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "net/protocols/common/fields.h"
#include "net/protocols/common/stratum.h"
#include "net/protocols/ethash/jobs.h"
#include "net/protocols/table.h"

namespace sluice {
namespace {

class KawPow final : public StratumDialect {
 public:
  using StratumDialect::StratumDialect;

 private:
  Json share_request(const Share& share) override {
    return request("mining.submit", whole_share_params(login(), share));
  }

  Reaction handle_call(std::string_view method, const Json& message) override {
    if (method == "mining.set_target" && message["params"][0].string())
      return tighten_job(read_target(message["params"][0]));
    Reaction reaction = StratumDialect::handle_call(method, message);
    if (reaction.job) reaction.warning = seed_warning(*reaction.job, message["params"][2], quirks());
    return reaction;
  }

  Job read_job(const Json& params) const override {
    Job job = read_ethash_job(*pool().algorithm, params[1], params[2], params[5]);
    job.id = read_id(params[0], "a job's id");
    job.target = read_target(params[3]);
    job.hashes_per_difficulty = 0x1p40 / 0xff;
    job.nonce_space = nonces();
    job.clean = read_clean(params[4]);
    return job;
  }
};

// It also speaks the older Stratum of Ethash pools, which answer the subscription as Bitcoin's do. Their jobs
// have a target, and their shares a whole nonce.
class EthereumStratum final : public StratumDialect {
 public:
  using StratumDialect::StratumDialect;

  bool is_confirmed() const override { return is_older_ == false; }

  std::optional<Json> hashrate_report(double hashes_per_second) override {
    return if_supported(request("eth_submitHashrate", hashrate_params(hashes_per_second, pool())),
                        Answer::required);
  }

 private:
  struct OlderForm {};

  Json subscription_params() const override { return Json::array({pool().agent(), "EthereumStratum/1.0.0"}); }

  void handle_subscription(const Json& result) override {
    is_older_ = !result.is_array() || result[2].number().has_value();
    if (is_confirmed() || result[1].string().value_or("").size() <= 8)
      StratumDialect::handle_subscription(result);
  }

  // Some eth-proxy pools answer any subscription in that way, so a refusal proves nothing of the wallet.
  void check_authorization(const Json& reply) const override {
    try {
      check_login(reply);
    } catch (const LoginError& error) {
      if (!is_confirmed()) throw ProtocolError(error.what());
      throw;
    }
  }

  Job read_job(const Json& params) const override {
    const bool has_target = params[3].string() && is_seed(params[2]);
    Job job = read_ethash_job(*pool().algorithm, params[has_target ? 1 : 2], params[has_target ? 2 : 1], {});
    job.id = read_id(params[0], "a job's id");
    job.hashes_per_difficulty = hashes_at_difficulty_one;
    job.clean = read_clean(params[has_target ? 4 : 3]);
    job.target = has_target ? read_target(params[3]) : target();
    if (has_target) {
      job.pool_data = OlderForm();
    } else {
      job.nonce_space = nonces();
    }
    return job;
  }

  Json share_request(const Share& share) override {
    if (share.job->pool_data.has_value()) return request("mining.submit", whole_share_params(login(), share));
    const std::string own_digits =
        to_hex(share.nonce_bytes()).substr(16 - share.job->nonce_space.free_bits / 4);
    return request("mining.submit", Json::array({login(), share.job->id, own_digits}));
  }

  std::optional<bool> is_older_;  // Set by the answer to the subscription.
};

class KawPowDemo final : public StratumDemo {
 public:
  using StratumDemo::StratumDemo;

  Job make_job(std::uint64_t number, double hashes_per_share) const override {
    EthashDemoJob it(algorithm(), number, Target::one_in(hashes_per_share));
    it.job.pool_data = std::vector{
        call("mining.notify", Json::array({it.job.id, it.header, it.seed, it.target, true, number}))};
    return it.job;
  }

 private:
  SubmittedShare read_share(const Json& params) const override {
    if (!params[2].string().value_or("").starts_with(fmt::format("0x{}", extranonce)))
      throw ProtocolError("a nonce lacks its prefix");
    return {.nonce = read_number(params[2], 8, ByteOrder::big), .mix = read_hash(params[4], "a share's mix")};
  }
};

class EthereumStratumDemo final : public StratumDemo {
 public:
  using StratumDemo::StratumDemo;

  Job make_job(std::uint64_t number, double hashes_per_share) const override {
    const double difficulty = hashes_per_share / hashes_at_difficulty_one;
    EthashDemoJob it(algorithm(), number, target_of_difficulty(difficulty));
    it.job.pool_data = std::vector{set_difficulty(difficulty),
                                   call("mining.notify", Json::array({it.job.id, it.seed, it.header, true}))};
    return it.job;
  }

 private:
  SubmittedShare read_share(const Json& params) const override {
    return {.nonce = read_number(fmt::format("{}{}", extranonce, params[2].string().value_or("")), 8,
                                 ByteOrder::big)};
  }
};

}  // namespace

DialectKind kawpow_dialect() {
  return plain_dialect<KawPow, KawPowDemo>("kawpow", "KawPow Stratum", std::chrono::minutes(15));
}

DialectKind ethereum_stratum_dialect() {
  return plain_dialect<EthereumStratum, EthereumStratumDemo>("ethereum-stratum", "EthereumStratum/1.0.0",
                                                             std::chrono::minutes(5));
}

}  // namespace sluice
