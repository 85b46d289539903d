#include "net/protocols/common/login_demo.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "net/protocols/common/protocol_error.h"

namespace sluice {
namespace {

Json job_fields(const Job& job) {
  Bytes target(8);
  store_integer(target, job.target.top_bits() + 1, ByteOrder::little);
  Json fields = Json::object({{"algo", job.algorithm->name},
                              {"blob", to_hex(job.input)},
                              {"job_id", job.id},
                              {"target", to_hex(target)}});
  if (job.height) fields.add("height", *job.height);
  return fields;
}

Json reply(const Json& id, const Json& result) {
  return Json::object({{"id", id}, {"jsonrpc", "2.0"}, {"result", result}});
}

class LoginDemo final : public DemoDialect {
 public:
  LoginDemo(const Algorithm& algorithm, std::string wallet, Bytes (*random_blob)())
      : algorithm_(algorithm), wallet_(std::move(wallet)), random_blob_(random_blob) {}

  std::string wallet() const override { return wallet_; }

  Job make_job(std::uint64_t number, double hashes_per_share) const override {
    const auto difficulty = static_cast<std::uint64_t>(std::max(1.0, std::min(hashes_per_share, 0x1p63)));
    return {.algorithm = &algorithm_,
            .id = fmt::format("demo-{}", number),
            .input = random_blob_(),
            .target = Target::below(std::numeric_limits<std::uint64_t>::max() / difficulty),
            .height = algorithm_.needs_height ? std::optional(number) : std::nullopt};
  }

  std::vector<Json> announce(const Job& job) const override {
    return {Json::object({{"jsonrpc", "2.0"}, {"method", "job"}, {"params", job_fields(job)}})};
  }

  DemoReaction receive(const Json& request, const Job& current) const override {
    const auto method = request["method"].string();
    if (method == "submit") return {.claim = read_claim(request)};
    if (method == "keepalived") return {.to_send = {reply(request["id"], true)}};
    if (method != "login") throw ProtocolError("unknown method");
    const Json result = Json::object({{"id", "0"}, {"job", job_fields(current)}, {"status", "OK"}});
    return {.to_send = {reply(request["id"], result)}, .logged_in = true};
  }

  Json acceptance(const Claim& claim) const override {
    return reply(claim.request_id, Json::object({{"id", ""}, {"job", nullptr}, {"status", "OK"}}));
  }

  Json rejection(const Claim& claim, std::string_view reason) const override {
    return reply(claim.request_id, nullptr).add("error", Json::object({{"code", -1}, {"message", reason}}));
  }

 private:
  Claim read_claim(const Json& request) const {
    const auto text = [&](std::string_view key) { return request["params"][key].string().value_or(""); };
    const Bytes nonce = from_hex(text("nonce")).value_or(Bytes());
    const std::optional<Hash> hash = hash_from_hex(text("result"));
    if (nonce.size() != algorithm_.nonce.size || !hash) throw ProtocolError("malformed share");
    return {.request_id = request["id"],
            .job_id = std::string(text("job_id")),
            .nonce = load_integer(nonce, algorithm_.nonce.order),
            .hash = hash};
  }

  const Algorithm& algorithm_;
  std::string wallet_;
  Bytes (*random_blob_)();
};

}  // namespace

std::unique_ptr<DemoDialect> make_login_demo(const Algorithm& algorithm, std::string wallet,
                                             Bytes (*random_blob)()) {
  return std::make_unique<LoginDemo>(algorithm, std::move(wallet), random_blob);
}

}  // namespace sluice
