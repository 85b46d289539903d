#include <fmt/format.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "net/protocols/common/fields.h"
#include "net/protocols/common/stratum_demo.h"
#include "net/protocols/ergo/ergo.h"

namespace sluice {
namespace {

class ErgoDemo final : public StratumDemo {
 public:
  using StratumDemo::StratumDemo;

  Job make_job(std::uint64_t number, double hashes_per_share) const override {
    const std::string message = to_hex(random_bytes(sizeof(Hash)));
    const std::string bound = ergo_bound_of(Target::one_in(hashes_per_share));
    Job job = read_ergo_job(algorithm(), message, number, bound);
    job.id = message.substr(0, 16);
    job.pool_data = std::vector{
        set_difficulty(1),
        call("mining.notify", Json::array({job.id, number, message, "", "", "00000002", bound, "", true}))};
    return job;
  }

 private:
  static constexpr std::string_view extranonce = "5e1a";

  Json subscription() const override {
    return Json::array({nullptr, extranonce, algorithm().nonce.size - extranonce.size() / 2});
  }

  Claim read_claim(const Json& params) const override {
    if (params[4].string() != fmt::format("{}{}", extranonce, params[2].string().value_or("")))
      throw ProtocolError("a nonce is not its prefix and the miner's digits");
    return {.nonce = read_number(params[4], algorithm().nonce.size, ByteOrder::big)};
  }
};

}  // namespace

std::unique_ptr<DemoDialect> make_ergo_demo(const Algorithm& algorithm) {
  return std::make_unique<ErgoDemo>(algorithm);
}

}  // namespace sluice
