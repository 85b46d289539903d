#include <fmt/format.h>

#include "net/protocols/bitcoin/bitcoin.h"
#include "net/protocols/common/stratum.h"
#include "net/protocols/common/stratum_demo.h"

namespace sluice {
namespace {

constexpr std::size_t demo_extranonce2_size = 4;
constexpr std::string_view block_time = "5a37c1f0";

Json random_hex(std::size_t bytes) {
  return to_hex(random_bytes(bytes));
}

class BitcoinDemo final : public StratumDemo {
 public:
  using StratumDemo::StratumDemo;

  Job make_job(std::uint64_t number, double hashes_per_share) const override {
    const double difficulty = hashes_per_share / hashes_at_difficulty_one;
    const Json params = Json::array({fmt::format("demo-{}", number), random_hex(32), random_hex(46),
                                     random_hex(43), Json::array({random_hex(32), random_hex(32)}),
                                     "20000000", "18009645", block_time, true});
    Job job = read_bitcoin_job(params, extranonce1_, demo_extranonce2_size);
    job.target = target_of_difficulty(difficulty);
    job.pool_data = std::vector{set_difficulty(difficulty), call("mining.notify", params)};
    return job;
  }

 private:
  Json subscription() const override {
    return Json::array({Json::array(), to_hex(extranonce1_), demo_extranonce2_size});
  }

  Claim read_claim(const Json& params) const override {
    if (params[3].string() != block_time) throw ProtocolError("a share's time is not its job's");
    return {.roll = read_number(params[2], demo_extranonce2_size, ByteOrder::little),
            .nonce = read_number(params[4], 4, ByteOrder::big)};
  }

  Bytes extranonce1_ = random_bytes(4);
};

}  // namespace

std::unique_ptr<DemoDialect> make_bitcoin_demo(const Algorithm& algorithm) {
  return std::make_unique<BitcoinDemo>(algorithm);
}

}  // namespace sluice
