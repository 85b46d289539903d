#include <string>
#include <vector>

#include "net/protocols/common/stratum_demo.h"
#include "net/protocols/conflux/conflux.h"

namespace sluice {
namespace {

class ConfluxDemo final : public StratumDemo {
 public:
  using StratumDemo::StratumDemo;

  Job make_job(std::uint64_t number, double hashes_per_share) const override {
    Job job = random_job(number, hashes_per_share);
    const Json params =
        Json::array({job.id, std::to_string(number), "0x" + to_hex(ByteView(job.input).first(32)),
                     "0x" + to_hex(job.target.big_endian())});
    job.pool_data = std::vector<Json>{call("mining.notify", params)};
    return job;
  }

  Json acceptance(const Claim& claim) const override {
    return reply(claim.request_id, Json::array().push(true));
  }
  Json rejection(const Claim& claim, std::string_view reason) const override {
    return reply(claim.request_id, Json::array({false, reason}));
  }

 private:
  std::string_view login_method() const override { return "mining.subscribe"; }
  Json subscription() const override { return true; }
};

}  // namespace

std::unique_ptr<DemoDialect> make_conflux_demo(const Algorithm& algorithm) {
  return std::make_unique<ConfluxDemo>(algorithm);
}

}  // namespace sluice
