#include <string>
#include <vector>

#include "net/protocols/common/stratum_demo.h"
#include "net/protocols/karlsen/karlsen.h"

namespace sluice {
namespace {

class KarlsenDemo final : public StratumDemo {
 public:
  using StratumDemo::StratumDemo;

  Job make_job(std::uint64_t number, double hashes_per_share) const override {
    Job job = random_job(number, hashes_per_share);
    const auto word = [&](std::size_t index) {
      return load_integer(ByteView(job.input).subspan(8 * index, 8), ByteOrder::little);
    };
    job.pool_data =
        std::vector{call("set_extranonce", Json::array({"56e0", 6})),
                    set_difficulty(hashes_per_share / karlsen_hashes_per_difficulty),
                    call("mining.notify",
                         Json::array({job.id, Json::array({word(0), word(1), word(2), word(3)}), word(4)}))};
    return job;
  }

 private:
  Json subscription() const override { return Json::array({true, "EthereumStratum/1.0.0"}); }
};

}  // namespace

std::unique_ptr<DemoDialect> make_karlsen_demo(const Algorithm& algorithm) {
  return std::make_unique<KarlsenDemo>(algorithm);
}

}  // namespace sluice
