#include <fmt/format.h>

#include <memory>
#include <vector>

#include "crypto/words.h"
#include "net/protocols/common/stratum_demo.h"
#include "net/protocols/xelis/xelis.h"

namespace sluice {
namespace {

class XelisDemo final : public StratumDemo {
 public:
  using StratumDemo::StratumDemo;

  Job make_job(std::uint64_t number, double hashes_per_share) const override {
    const std::string id = fmt::format("{:x}", number);  // It serves as the time too.
    const Json params = Json::array({id, id, to_hex(random_bytes(sizeof(Hash))), "xel/v3", true});
    Job job = read_xelis_job(algorithm(), params, payee_, hashes_per_share);
    job.pool_data = std::vector{set_difficulty(hashes_per_share), call("mining.notify", params)};
    return job;
  }

 private:
  static Hash random_hash() { return little_words<Hash>(random_bytes(sizeof(Hash))); }

  Json subscription() const override {
    return Json::array({"", to_hex(payee_.extranonce), payee_.extranonce.size(), to_hex(payee_.public_key)});
  }

  XelisPayee payee_{random_hash(), random_hash()};
};

}  // namespace

std::unique_ptr<DemoDialect> make_xelis_demo(const Algorithm& algorithm) {
  return std::make_unique<XelisDemo>(algorithm);
}

}  // namespace sluice
