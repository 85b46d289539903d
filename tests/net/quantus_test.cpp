#include "net/protocols/table.h"

#include <gtest/gtest.h>

#include <set>

namespace sluice {
namespace {

// What its transcript cannot show, since a nonce is mostly random.
class QuantusDialect : public testing::Test {
 protected:
  Job log_in() {
    dialect = quantus_dialect().make({.algorithm = &algorithm}, memory);
    dialect->greeting();
    const Json job = Json::object({{"job_id", "22729-256"},
                                   {"mining_hash", known.substr(0, 64)},
                                   {"extranonce", "0004ee45"},
                                   {"target", "00" + std::string(126, 'f')}});
    const Json result = Json::object({{"id", "7577b955"}, {"status", "OK"}, {"job", job}});
    return dialect->receive(Json::object({{"id", 1}, {"result", result}})).job.value();
  }

  const Algorithm& algorithm = *find_algorithm("quantus");
  std::string_view known = algorithm.known_answer.input;
  PoolQuirks memory;
  std::unique_ptr<Dialect> dialect;
};

TEST_F(QuantusDialect, SubmitsTheWholeNonceAndTheWholeHash) {
  Job job = log_in();
  ASSERT_EQ(to_hex(job.input).substr(0, 72), known.substr(0, 72));
  job.input = from_hex(known).value();
  Share share{.job = JobIssuer().issue(job), .nonce = algorithm.nonce.read(job.input)};
  share.digest = algorithm.make_hasher(algorithm)->hash(share.input(), 0);
  EXPECT_TRUE(job.target.met_by(share.digest.hash, algorithm.hash_order));
  EXPECT_EQ(dialect->submission(share).message.text(),
            R"({"id":2,"jsonrpc":"2.0","method":"submit","params":{"id":"7577b955","job_id":"22729-256",)"
            R"("nonce":"0004ee4500000000000000000000000000000000000000000000000000000000)"
            R"(000000000000000000000000000000000000000000000000000000000000000a",)"
            R"("result":"00ecbc0b8830feacabf354498e2de8969cbc6d64b6935a22524977214f14ecf3)"
            R"(d1c241ff8309a0a6290792b3707d102792e8e8b251fb926b4afc3d1ead7322b7"}})");
}

TEST_F(QuantusDialect, RepeatsNoWorkAndKeepsTheExtranonce) {
  std::set<Bytes> inputs;
  for (const Job& job : {log_in(), log_in()}) {
    for (const std::uint64_t roll : {std::uint64_t{0}, std::uint64_t{1}, UINT64_MAX - 1}) {
      for (const std::uint64_t nonce : {0U, 1U, UINT32_MAX}) {
        const Bytes input = job.input_for(roll, nonce);
        EXPECT_EQ(to_hex(input).substr(0, 72), known.substr(0, 72));
        EXPECT_TRUE(inputs.insert(input).second);
      }
    }
  }
}

}  // namespace
}  // namespace sluice
