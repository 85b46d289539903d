// Quantus pools.
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <span>

#include "crypto/quantus/quantus.h"
#include "net/protocols/common/fields.h"
#include "net/protocols/common/login.h"
#include "net/protocols/table.h"

namespace sluice {
namespace {

// A nonce begins with the pool's extranonce, and the rest is random. The roll counts in the 8 bytes from
// here, and the kernels in the 32 after those.
constexpr std::size_t roll_at = 24;

// Of its 512 bits, the first 256 decide.
Target read_long_target(const Json& job) {
  if (const auto difficulty = whole_number(job["difficulty"]); job["target"].is_null() && difficulty > 0U)
    return Target::one_in(static_cast<double>(*difficulty));
  const Bytes target = read_hex(job["target"], "a job's target", 2 * sizeof(Hash));
  return read_target(to_hex(ByteView(target).first(sizeof(Hash))));
}

Bytes read_input(const Json& job) {
  const Bytes extranonce =
      job["extranonce"].is_null() ? Bytes() : read_hex(job["extranonce"], "a job's extranonce");
  if (extranonce.size() > roll_at) {
    throw ProtocolError(fmt::format("a job's extranonce has {} bytes, and at most {} leave room to search",
                                    extranonce.size(), roll_at));
  }
  Bytes input = random_bytes(quantus::header_bytes + quantus::nonce_bytes);
  const Hash header = read_hash(job["mining_hash"], "a job's mining_hash");
  std::ranges::copy(extranonce, std::ranges::copy(header, input.begin()).out);
  return input;
}

class Quantus final : public LoginDialect {
 public:
  using LoginDialect::LoginDialect;

  Json greeting() override {
    const Json params = Json::object(
        {{"login", login_with_rig(pool())}, {"pass", pool().password}, {"agent", pool().agent()}});
    return versioned_request("login").add("params", params);
  }

 private:
  Json share_request(const Share& share) override {
    const Bytes input = share.input();
    const Json params = Json::object({{"id", session()},
                                      {"job_id", share.job->id},
                                      {"nonce", to_hex(ByteView(input).last(quantus::nonce_bytes))},
                                      {"result", share.job->algorithm->text_of(share.digest)}});
    return versioned_request("submit").add("params", params);
  }

  Job read_job(const Json& fields) const override {
    read_algorithm(fields["algo"], "quantus");
    Job job{.algorithm = find_algorithm("quantus"), .id = read_id(fields["job_id"], "a job's id")};
    job.input = read_input(fields);
    job.target = read_long_target(fields);
    job.nonce_space = {.free_bits = job.algorithm->nonce.bits(), .rolls = UINT64_MAX};
    job.rolled_input = [first = job.input](std::uint64_t roll) {
      Bytes input = first;
      const auto field = std::span(input).subspan(quantus::header_bytes + roll_at, 8);
      store_integer(field, load_integer(field, ByteOrder::big) + roll, ByteOrder::big);
      return input;
    };
    return job;
  }
};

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

  // The validator puts the job's own extranonce in front, so any other makes the hash wrong.
  SubmittedShare read_share(const Json& params) const override {
    const Bytes nonce = read_hex(params["nonce"], "a share's nonce", quantus::nonce_bytes);
    const std::string hash = to_hex(read_hex(params["result"], "a share's result", 2 * sizeof(Hash)));
    return {.job_id = read_id(params["job_id"], "a share's job"),
            .input_end = Bytes(nonce.begin() + extranonce_bytes, nonce.end()),
            .hash = hash_from_hex(hash.substr(0, 64)),
            .mix = hash_from_hex(hash.substr(64))};
  }
};

}  // namespace

DialectKind quantus_dialect() {
  return {.key = "quantus",
          .title = "Quantus",
          .idle_timeout = std::chrono::minutes(5),  // Jobs come every few seconds.
          .fallback_algorithm = find_algorithm("quantus"),
          .recognizes_wallet =
              [](std::string_view login) {
                return login.starts_with("qz") && login.substr(0, login.find_first_of("./")).size() == 49;
              },
          .make = make_dialect<Quantus>,
          .make_demo = make_demo<QuantusDemo>};
}

}  // namespace sluice
