// The pool's side of a dialect, as far as the demo pool needs it. It has no socket and no clock.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/json.h"
#include "work/job.h"

namespace sluice {

// A share as the miner sent it, not yet checked.
struct SubmittedShare {
  Json request_id;
  std::string job_id;
  std::uint64_t roll = 0;
  std::uint64_t nonce = 0;
  Bytes input_end;  // Where the miner chooses more than a roll and a nonce: the last bytes of the input.
  std::optional<Hash> hash;  // The hash and the mix are set only if the dialect sends them.
  std::optional<Hash> mix;
};

struct DemoReaction {
  std::vector<Json> to_send;
  bool logged_in = false;  // This request completed the login.
  std::optional<SubmittedShare> share;
};

class DemoDialect {
 public:
  explicit DemoDialect(const Algorithm& algorithm) : algorithm_(algorithm) {}
  virtual ~DemoDialect() = default;

  virtual std::string wallet() const = 0;

  // Random work. `number` counts the jobs, and gives the id, and the height if there is one.
  virtual Job make_job(std::uint64_t number, double hashes_per_share) const = 0;
  virtual std::vector<Json> announce(const Job& job) const = 0;

  // Throws ProtocolError.
  virtual DemoReaction receive(const Json& request, const Job& current) const = 0;

  virtual Json acceptance(const SubmittedShare& share) const = 0;
  virtual Json rejection(const SubmittedShare& share, std::string_view reason) const = 0;

 protected:
  const Algorithm& algorithm() const { return algorithm_; }
  // For an algorithm that takes any bytes.
  Job random_job(std::uint64_t number, double hashes_per_share) const {
    return {.algorithm = &algorithm_,
            .id = std::to_string(number),
            .input = random_bytes(algorithm_.max_input),
            .target = Target::one_in(hashes_per_share),
            .height = algorithm_.needs_height ? std::optional(number) : std::nullopt};
  }

 private:
  const Algorithm& algorithm_;
};

template <class Demo>
std::unique_ptr<DemoDialect> make_demo(const Algorithm& algorithm) {
  return std::make_unique<Demo>(algorithm);
}

// The pool's side of StratumDialect.
class StratumDemo : public DemoDialect {
 public:
  using DemoDialect::DemoDialect;

  std::string wallet() const override { return "demo"; }
  DemoReaction receive(const Json& request, const Job& current) const override;
  // make_job() puts the messages into the job's pool_data.
  std::vector<Json> announce(const Job& job) const override {
    return std::any_cast<std::vector<Json>>(job.pool_data);
  }
  Json acceptance(const SubmittedShare& share) const override;
  Json rejection(const SubmittedShare& share, std::string_view reason) const override;

 protected:
  static constexpr std::string_view extranonce = "5e1a";

  static Json reply(const Json& id, const Json& result, const Json& error = {});
  static Json call(std::string_view method, const Json& params);
  static Json set_difficulty(double difficulty);

  // Hex of this many bytes, with or without 0x. Throws ProtocolError.
  static std::uint64_t read_number(const Json& value, std::size_t bytes, ByteOrder order);

 private:
  virtual std::string_view login_method() const { return "mining.authorize"; }
  virtual Json subscription() const { return Json::array({nullptr, extranonce}); }

  // What follows the user and the job's id: by default, the whole nonce.
  virtual SubmittedShare read_share(const Json& params) const;
};

// The pool's side of LoginDialect. A job is a blob and a short target, unless a derived class has it
// otherwise.
class LoginDemo : public DemoDialect {
 public:
  LoginDemo(const Algorithm& algorithm, std::string wallet, Bytes (*random_blob)())
      : DemoDialect(algorithm), wallet_(std::move(wallet)), random_blob_(random_blob) {}

  std::string wallet() const override { return wallet_; }
  Job make_job(std::uint64_t number, double hashes_per_share) const override;
  std::vector<Json> announce(const Job& job) const override;
  DemoReaction receive(const Json& request, const Job& current) const override;
  Json acceptance(const SubmittedShare& share) const override;
  Json rejection(const SubmittedShare& share, std::string_view reason) const override;

 private:
  virtual Json job_fields(const Job& job) const;
  // All but the request's id.
  virtual SubmittedShare read_share(const Json& params) const;

  std::string wallet_;
  Bytes (*random_blob_)();
};

}  // namespace sluice
