#include <gtest/gtest.h>
#include <string>
#include <vector>
#include "net/example.h"
#include "net/protocols/common/stratum.h"
#include "support/fails_with.h"

namespace sluice::test {
namespace {

constexpr const char* subscribed =
    R"({"id":1,"result":[[["mining.notify","77"]],"a1b2c3d4",4],"error":null})";
constexpr const char* authorized = R"({"id":2,"result":true,"error":null})";

std::vector<Json> bitcoin_notice() {
  return Json::
      parse(R"(["4f2a","c4d5e6f78091a2b34c5d6e7f08192a3bc4d5e6f70001a2b30000000000000000",)"
            R"("01000000010000000000000000000000000000000000000000000000000000000000000000ffffffff0c0320a107",)"
            R"("ffffffff01807c814a000000001976a914111111111111111111111111111111111111111188ac00000000",)"
            R"(["932477e2f296064a970248c287992503ab3e6b404297d84b8f5ce39998941687",)"
            R"("ea9768da49032e1202acb9584bc8c214f49c7131dde174b6c8b1b6ae8f66a585"],)"
            R"("20000000","18009645","5a37c1f0",true])")
          .items();
}

class Bitcoin : public testing::Test {
 protected:
  Reaction receive(const std::string& line) { return talk.receive(line); }
  Reaction call(const std::string& method, const std::string& params) {
    return receive(R"({"id":42,"method":")" + method + R"(","params":)" + params + "}");
  }
  Reaction notify(const std::vector<Json>& job = bitcoin_notice()) {
    return call("mining.notify", Json::array(job).text());
  }
  void log_in() {
    receive(subscribed);
    receive(authorized);
  }

  Talk talk{{.user = "alice.rig1", .algorithm = find_algorithm("sha256d")}};
};

TEST_F(Bitcoin, AJobMayComeBeforeTheLoginAndBeforeAnyDifficulty) {
  EXPECT_FALSE(notify().job);
  receive(subscribed);
  EXPECT_EQ(to_hex(receive(authorized).job.value().target.big_endian()),
            "00000000ffff" + std::string(52, '0'));
}

TEST_F(Bitcoin, ABadDifficultyIsIgnoredWithAWarning) {
  log_in();
  EXPECT_FALSE(call("mining.set_difficulty", R"(["8"])").warning);
  EXPECT_FALSE(call("mining.set_difficulty", "[1.6e1]").warning);
  for (const char* bad : {"[0]", "[-1]", R"(["many"])", "[null]", "[]", "7"}) {
    EXPECT_TRUE(call("mining.set_difficulty", bad).warning) << bad;
  }
  EXPECT_NEAR(notify().job.value().difficulty(), 16, 1e-9);
  call("mining.set_difficulty", "[1e-300]");
  EXPECT_EQ(notify().job.value().target.top_bits(), UINT64_MAX);
}

TEST_F(Bitcoin, EachJobKeepsItsExtranonceAndRollsWithinItsSize) {
  log_in();
  const JobPtr old = JobIssuer().issue(notify().job.value());
  call("mining.set_extranonce", R"(["ff",1])");
  const Job fresh = notify().job.value();
  EXPECT_EQ(fresh.nonce_space.rolls, 256U);
  EXPECT_NE(fresh.input, old->input);
  EXPECT_EQ(talk.dialect->submission({.job = old, .roll = 258}).message["params"][2].string(), "02010000");
}

TEST_F(Bitcoin, AMalformedJobIsRefused) {
  log_in();
  for (std::size_t field = 0; field + 1 < bitcoin_notice().size(); ++field) {
    for (const Json& bad : {Json(), Json(true), field == 0 ? Json::array() : Json("abc")}) {
      std::vector<Json> job = bitcoin_notice();
      job[field] = bad;
      EXPECT_TRUE(fails_with<ProtocolError>("a job's", [&] { notify(job); })) << field << bad.text();
    }
  }
}

TEST(Redirects, LeadOnlyToTheHostOrASibling) {
  EXPECT_TRUE(may_redirect("pool.example", "POOL.example."));
  EXPECT_TRUE(may_redirect("eu.pool.example", "us.pool.example"));
  EXPECT_TRUE(may_redirect("192.0.2.1", "192.0.2.1"));
  EXPECT_FALSE(may_redirect("a.example", "b.example"));
  EXPECT_FALSE(may_redirect("192.0.2.1", "193.0.2.1"));
  for (const char* host : {"pool.example", "a.b.pool.example", "eu.pool.example.other.example", "us", ""}) {
    EXPECT_FALSE(may_redirect("eu.pool.example", host)) << host;
  }
}

}  // namespace

}  // namespace sluice::test
