#include <fmt/format.h>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>
#include "crypto/ethash/algorithms.h"
#include "net/protocols/common/fields.h"
#include "net/protocols/common/protocol_error.h"
#include "net/protocols/common/stratum.h"
#include "net/protocols/common/stratum_demo.h"
#include "net/protocols/ethash/ethash.h"
#include "net/protocols/ethash/jobs.h"

namespace sluice {
namespace {

constexpr std::string_view demo_extranonce = "5e1a";

// What the three dialects announce, each in its own order.
struct DatasetDraft {
  DatasetDraft(const Algorithm& algorithm, std::uint64_t height, const Target& share_target)
      : seed(to_hex(ethash::parameters_of(algorithm).epochs.at(height).seed)),
        target(to_hex(share_target.big_endian())),
        job(read_dataset_job(algorithm, header, seed, height)) {
    job.id = header.substr(0, 16);
    job.target = share_target;
  }

  std::string header = to_hex(random_bytes(32));
  std::string seed;
  std::string target;
  Job job;
};

class DatasetDemo : public StratumDemo {
 public:
  using StratumDemo::StratumDemo;

 private:
  Json subscription() const override { return Json::array({nullptr, demo_extranonce}); }
};

class KawPowDemo final : public DatasetDemo {
 public:
  using DatasetDemo::DatasetDemo;

  Job make_job(std::uint64_t number, double hashes_per_share) const override {
    DatasetDraft it(algorithm(), number, Target::one_in(hashes_per_share));
    it.job.pool_data = std::vector{
        call("mining.notify", Json::array({it.job.id, it.header, it.seed, it.target, true, number}))};
    return it.job;
  }

 private:
  Claim read_claim(const Json& params) const override {
    if (!params[2].string().value_or("").starts_with(fmt::format("0x{}", demo_extranonce)))
      throw ProtocolError("a nonce lacks its prefix");
    return {.nonce = read_number(params[2], 8, ByteOrder::big), .mix = read_hash(params[4], "a share's mix")};
  }
};

class EthereumStratumDemo final : public DatasetDemo {
 public:
  using DatasetDemo::DatasetDemo;

  Job make_job(std::uint64_t number, double hashes_per_share) const override {
    const double difficulty = hashes_per_share / hashes_at_difficulty_one;
    DatasetDraft it(algorithm(), number, target_of_difficulty(difficulty));
    it.job.pool_data = std::vector{set_difficulty(difficulty),
                                   call("mining.notify", Json::array({it.job.id, it.seed, it.header, true}))};
    return it.job;
  }

 private:
  Claim read_claim(const Json& params) const override {
    return {.nonce = read_number(fmt::format("{}{}", demo_extranonce, params[2].string().value_or("")), 8,
                                 ByteOrder::big)};
  }
};

class EthProxyDemo final : public DatasetDemo {
 public:
  using DatasetDemo::DatasetDemo;

  Job make_job(std::uint64_t number, double hashes_per_share) const override {
    DatasetDraft it(algorithm(), number, Target::one_in(hashes_per_share));
    it.job.id = "0x" + it.header;
    it.job.pool_data = std::vector{
        reply(0, Json::array({it.job.id, "0x" + it.seed, "0x" + it.target, fmt::format("{:#x}", number)}))};
    return it.job;
  }

  DemoReaction receive(const Json& request, const Job& current) const override {
    const auto method = request["method"].string();
    if (method == "eth_getWork") return {.to_send = announce(current)};
    if (method != "eth_submitWork")
      return {.to_send = {reply(request["id"], true)}, .logged_in = method == "eth_submitLogin"};
    Claim claim = read_claim(request["params"]);
    claim.request_id = request["id"];
    return {.claim = claim};
  }

 private:
  Claim read_claim(const Json& params) const override {
    return {.job_id = std::string(params[1].string().value_or("")),
            .nonce = read_number(params[0], 8, ByteOrder::big),
            .mix = read_hash(params[2], "a share's mix")};
  }
};

}  // namespace

std::unique_ptr<DemoDialect> make_kawpow_demo(const Algorithm& algorithm) {
  return std::make_unique<KawPowDemo>(algorithm);
}

std::unique_ptr<DemoDialect> make_ethereum_stratum_demo(const Algorithm& algorithm) {
  return std::make_unique<EthereumStratumDemo>(algorithm);
}

std::unique_ptr<DemoDialect> make_eth_proxy_demo(const Algorithm& algorithm) {
  return std::make_unique<EthProxyDemo>(algorithm);
}

}  // namespace sluice
