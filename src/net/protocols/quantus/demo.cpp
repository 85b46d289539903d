#include <fmt/format.h>

#include "crypto/quantus/quantus.h"
#include "net/protocols/common/fields.h"
#include "net/protocols/common/login_demo.h"
#include "net/protocols/quantus/quantus.h"

namespace sluice {
namespace {

class QuantusDemo final : public LoginDemo {
 public:
  explicit QuantusDemo(const Algorithm& algorithm)
      : LoginDemo(algorithm, "qzjsiKLbNdNkrNQhJfXjvvHY2Lao8LMGqHdNnGGqaURWKTLkP",
                  [] { return random_bytes(quantus::header_bytes + quantus::nonce_bytes); }) {}

  std::vector<Json> announce(const Job& job) const override {
    const Json params = Json::object({{"clean_jobs", true}, {"job", job_fields(job)}});
    return {Json::object({{"jsonrpc", "2.0"}, {"method", "job"}, {"params", params}})};
  }

 private:
  static constexpr std::size_t extranonce_bytes = 4;

  Json job_fields(const Job& job) const override {
    const ByteView input = job.input;
    return Json::object({{"algo", "qpow-poseidon2"},
                         {"job_id", job.id},
                         {"mining_hash", to_hex(input.first(quantus::header_bytes))},
                         {"extranonce", to_hex(input.subspan(quantus::header_bytes, extranonce_bytes))},
                         {"target", fmt::format("{:f<128}", to_hex(job.target.big_endian()))}});
  }

  // The judge puts the job's own extranonce in front, so any other makes the hash wrong.
  Claim read_claim(const Json& params) const override {
    const Bytes nonce = read_hex(params["nonce"], "a share's nonce", quantus::nonce_bytes);
    const std::string hash = to_hex(read_hex(params["result"], "a share's result", 2 * sizeof(Hash)));
    return {.job_id = read_id(params["job_id"], "a share's job"),
            .input_end = Bytes(nonce.begin() + extranonce_bytes, nonce.end()),
            .hash = hash_from_hex(hash.substr(0, 64)),
            .mix = hash_from_hex(hash.substr(64))};
  }
};

}  // namespace

std::unique_ptr<DemoDialect> make_quantus_demo(const Algorithm& algorithm) {
  return std::make_unique<QuantusDemo>(algorithm);
}

}  // namespace sluice
