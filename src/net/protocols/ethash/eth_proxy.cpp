#include <fmt/format.h>
#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include "net/protocols/common/fields.h"
#include "net/protocols/common/protocol_error.h"
#include "net/protocols/ethash/ethash.h"

namespace sluice {
namespace {

constexpr std::uint64_t login_id = 1;

class EthProxy final : public Dialect {
 public:
  // Its pools want a bare address, so "WALLET.rig1" is taken apart.
  explicit EthProxy(const PoolSettings& pool)
      : pool_(pool), worker_(pool.worker_id ? pool.worker_id : pool.rig_id) {
    const auto dot = pool.user.starts_with("0x") ? pool.user.find('.') : std::string::npos;
    wallet_ = pool.user.substr(0, dot);
    if (!worker_ && dot != std::string::npos) worker_ = pool.user.substr(dot + 1);
  }

  Json greeting() override {
    Json params = Json::array().push(wallet_);
    if (pool_.password != "x") params.push(pool_.password);
    return signed_request("eth_submitLogin", params);
  }

  Reaction receive(const Json& message) override {
    const auto error = error_of(message);
    if (!is_verdict(message)) {
      if (logged_in_) return {.job = read_job(message["result"])};
      early_job_ = read_job(message["result"]);
    } else if (logged_in_) {
      return {.notice = error};
    } else if (error || message["id"].unsigned_integer() == login_id) {
      if (const Verdict login = verdict_in(message, "no reason given"); !login.accepted)
        throw ProtocolError(fmt::format("the pool says \"{}\"", login.reason));
      logged_in_ = true;
      return {.to_send = {*keepalive()}, .logged_in = true, .job = std::exchange(early_job_, std::nullopt)};
    }
    return {};
  }

  Json submission(const Share& share) override {
    return signed_request("eth_submitWork", Json::array(nonce_header_and_mix(share)));
  }
  // A list is work, whatever its id.
  bool is_verdict(const Json& reply) const override { return !reply["result"].is_array(); }
  Verdict verdict(const Json& reply) const override {
    return verdict_in(reply, "stale or wrong; the pool gives no reason");
  }
  std::optional<Json> keepalive() override { return request("eth_getWork", Json::array()); }
  std::optional<Json> rate_report(double hashes_per_second) override {
    return signed_request("eth_submitHashrate", rate_params(hashes_per_second, pool_));
  }

 private:
  Json request(std::string_view method, const Json& params) {
    return Json::object({{"id", ++last_id_}, {"method", method}, {"params", params}});
  }

  Json signed_request(std::string_view method, const Json& params) {
    Json message = request(method, params);
    return worker_ ? message.add("worker", *worker_) : message;
  }

  Job read_job(const Json& work) const {
    Job job = read_dataset_job(*pool_.algorithm, work[0], work[1], work[3]);
    job.id = to_hex(ByteView(job.input).first(32));
    job.target = Target::from_number(read_number256(work[2], "a job's target"), ByteOrder::big);
    return job;
  }

  PoolSettings pool_;
  std::string wallet_;
  std::optional<std::string> worker_;
  bool logged_in_ = false;
  std::optional<Job> early_job_;
  std::uint64_t last_id_ = 0;
};

}  // namespace

DialectKind eth_proxy_dialect() {
  return {.name = "etchash",
          .key = "eth-proxy",
          .title = "eth-proxy",
          .longest_silence = std::chrono::minutes(5),
          .make = [](const PoolSettings& pool) -> std::unique_ptr<Dialect> {
            return std::make_unique<EthProxy>(pool);
          }};
}

}  // namespace sluice
