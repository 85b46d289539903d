#include <string>
#include <vector>

#include "net/protocols/common/stratum_demo.h"
#include "net/protocols/karlsen/karlsen.h"

namespace sluice {
namespace {

class KarlsenDemo final : public StratumDemo {
 public:
  explicit KarlsenDemo(const Algorithm& algorithm) : algorithm_(algorithm) {}

  Job make_job(std::uint64_t number, double hashes_per_share) const override {
    Job job{.algorithm = &algorithm_,
            .id = std::to_string(number),
            .input = random_bytes(algorithm_.max_input),
            .target = Target::one_in(hashes_per_share)};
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
  Claim read_claim(const Json& params) const override {
    return {.nonce = read_number(params[2], 8, ByteOrder::big)};
  }

  const Algorithm& algorithm_;
};

}  // namespace

std::unique_ptr<DemoDialect> make_karlsen_demo(const Algorithm& algorithm) {
  return std::make_unique<KarlsenDemo>(algorithm);
}

}  // namespace sluice
