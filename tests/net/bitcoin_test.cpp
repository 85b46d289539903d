#include <gtest/gtest.h>
#include <memory>
#include <string>
#include <vector>
#include "base/version.h"
#include "crypto/sha256d/sha256d.h"
#include "net/fails_with.h"
#include "net/protocols/common/dialect.h"
#include "net/protocols/common/protocol_error.h"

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
  Reaction receive(const std::string& line) { return dialect->receive(Json::parse(line)); }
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

  std::unique_ptr<Dialect> dialect = [] {
    const PoolSettings pool{.user = "alice.rig1", .algorithm = find_algorithm("sha256d")};
    return dialect_for(pool).make(pool);
  }();
  Json greeting = dialect->greeting();
};

TEST_F(Bitcoin, TheWorkedExampleComesOutByteForByte) {
  EXPECT_EQ(greeting.text(),
            R"({"id":1,"method":"mining.subscribe","params":[")" + std::string(user_agent()) + "\"]}");
  EXPECT_EQ(receive(subscribed).to_send.at(0).text(),
            R"({"id":2,"method":"mining.authorize","params":["alice.rig1","x"]})");
  EXPECT_TRUE(receive(authorized).logged_in);
  call("mining.set_difficulty", "[0.001]");
  Share share{.job = JobIssuer().issue(notify().job.value()), .roll = 7, .nonce = 0x00710b96};
  EXPECT_EQ(to_hex(share.input()),
            "00000020f7e6d5c4b3a291807f6e5d4c3b2a1908f7e6d5c4b3a201000000000000000000"
            "873a8a091486d066dc3d3c642b6c33b89f8d93f47df6b2085a4b32356fec0077f0c1375a45960018960b7100");
  share.digest.hash = sha256d::hash(share.input());
  EXPECT_EQ(to_hex(share.digest.hash), "2b24360d255b193148461b6a199962cff93a6b7393dab45d2542414895020000");
  EXPECT_EQ(to_hex(share.job->target.big_endian()), "000003e7fc18" + std::string(52, '0'));
  EXPECT_NEAR(share.difficulty(), 0.001512, 1e-6);
  EXPECT_EQ(
      dialect->submission(share).text(),
      R"({"id":3,"method":"mining.submit","params":["alice.rig1","4f2a","07000000","5a37c1f0","00710b96"]})");
}

TEST_F(Bitcoin, AJobMayComeBeforeTheLoginAndBeforeAnyDifficulty) {
  EXPECT_FALSE(notify().job);
  receive(subscribed);
  EXPECT_EQ(to_hex(receive(authorized).job.value().target.big_endian()),
            "00000000ffff" + std::string(52, '0'));
}

TEST_F(Bitcoin, ABadDifficultyIsIgnoredWithAWarning) {
  log_in();
  EXPECT_FALSE(call("mining.set_difficulty", "[1.6e1]").complaint);
  for (const char* bad : {"[0]", "[-1]", R"(["8"])", "[null]", "[]", "7"}) {
    EXPECT_TRUE(call("mining.set_difficulty", bad).complaint) << bad;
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
  EXPECT_EQ(dialect->submission({.job = old, .roll = 258})["params"][2].string(), "02010000");
}

TEST_F(Bitcoin, AMalformedJobIsRefused) {
  log_in();
  for (std::size_t field = 0; field < bitcoin_notice().size(); ++field) {
    for (const Json& bad : {Json(), Json(5), field == 0 ? Json::array() : Json("abc")}) {
      std::vector<Json> job = bitcoin_notice();
      job[field] = bad;
      EXPECT_TRUE(fails_with<ProtocolError>("a job's", [&] { notify(job); })) << field << bad.text();
    }
  }
  EXPECT_TRUE(
      fails_with<ProtocolError>("extranonce2", [&] { call("mining.set_extranonce", R"(["ff",1e9])"); }));
}

TEST_F(Bitcoin, CallsAreAnswered) {
  EXPECT_EQ(call("mining.ping", "[]").to_send.at(0).text(), R"({"id":42,"result":"pong","error":null})");
  EXPECT_EQ(call("client.get_version", "[]").to_send.at(0)["result"].string(), user_agent());
  EXPECT_EQ(call("client.show_message", R"(["hello"])").notice, "hello");
  const Redirect redirect = call("client.reconnect", R"(["b.pool.example","3334",1e6])").redirect.value();
  EXPECT_EQ(redirect.port, 3334);
  EXPECT_EQ(redirect.wait, Seconds{60});
  EXPECT_FALSE(call("client.reconnect", "[]").redirect.value().host);
  EXPECT_FALSE(call("client.reconnect", R"(["a",70000])").redirect);
}

TEST_F(Bitcoin, EveryServersRejectionGivesItsReason) {
  for (const char* reply : {R"({"result":null,"error":[23,"Low",null]})",
                            R"({"result":false,"error":{"code":23,"message":"Low"}})", R"({"error":"Low"})",
                            R"({"result":false,"error":null,"reject-reason":"Low"})"}) {
    const Verdict verdict = dialect->verdict(Json::parse(reply));
    EXPECT_FALSE(verdict.accepted || verdict.ends_session);
    EXPECT_EQ(verdict.reason, "Low");
  }
  EXPECT_TRUE(dialect->verdict(Json::parse(R"({"result":true})")).accepted);
  EXPECT_TRUE(dialect->verdict(Json::parse(R"({"error":[24,"Unauthorized"]})")).ends_session);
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
