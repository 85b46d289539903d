#include <span>
#include <string>
#include <vector>

#include "net/protocols/common/fields.h"
#include "net/protocols/ironfish/ironfish.h"

namespace sluice {
namespace {

class IronFishDemo final : public DemoDialect {
 public:
  using DemoDialect::DemoDialect;

  std::string wallet() const override { return std::string(64, 'd'); }

  Job make_job(std::uint64_t number, double hashes_per_share) const override {
    Job job = random_job(number, hashes_per_share);
    job.height = number;
    store_integer(std::span(job.input).subspan(32, 4), number, ByteOrder::little);
    return job;
  }

  std::vector<Json> announce(const Job& job) const override {
    return {message("mining.set_target", {{"target", to_hex(job.target.big_endian())}}),
            message("mining.notify",
                    {{"miningRequestId", job.height}, {"header", to_hex(ByteView(job.input).first(180))}})};
  }

  DemoReaction receive(const Json& request, const Job& current) const override {
    const Json& body = request["body"];
    if (request["method"].string() == "mining.submit") {
      return {.claim =
                  Claim{.request_id = request["id"],
                        .job_id = body["miningRequestId"].text(),
                        .nonce = load_integer(read_hex(body["randomness"], "a nonce", 8), ByteOrder::big)}};
    }
    if (request["method"].string() != "mining.subscribe") throw ProtocolError("unknown method");
    std::vector<Json> messages = announce(current);
    messages.insert(messages.begin(), message("mining.subscribed", {{"clientId", 1}, {"xn", "64da"}}));
    return {.to_send = messages, .logged_in = true};
  }

  Json acceptance(const Claim& claim) const override {
    return message("mining.submitted", {{"id", claim.request_id}, {"result", true}});
  }

  Json rejection(const Claim& claim, std::string_view reason) const override {
    return message("mining.submitted", {{"id", claim.request_id}, {"result", false}, {"message", reason}});
  }

 private:
  static Json message(std::string_view method, const std::vector<Json::Member>& body) {
    return Json::object({{"id", 0}, {"method", method}, {"body", Json::object(body)}});
  }
};

}  // namespace

std::unique_ptr<DemoDialect> make_ironfish_demo(const Algorithm& algorithm) {
  return std::make_unique<IronFishDemo>(algorithm);
}

}  // namespace sluice
