// The worked exchanges of the three dialects. Their shares are real.
#include <fmt/format.h>
#include <gtest/gtest.h>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>
#include "base/version.h"
#include "crypto/ethash/epoch.h"
#include "net/fails_with.h"
#include "net/protocols/common/dialect.h"
#include "net/protocols/common/protocol_error.h"

namespace sluice::test {
namespace {

constexpr const char* seed_1 = "290decd9548b62a8d60345a988386fc84ba6bc95484008f6362f93160ef3e563";
constexpr const char* seed_390 = "e79f0f63030bf691445c2b9d0266b24a9619e355194067f2ad2c73a8e0a26c65";
constexpr const char* kawpow_header = "ca978112ca1bbdcafac231b39a23dc4da786eff8147c4e72b9807785afee48bb";

class DatasetDialect : public testing::Test {
 protected:
  std::string open(const char* algorithm, const char* user, const std::optional<std::string>& key = {}) {
    const PoolSettings pool{
        .user = user, .algorithm = find_algorithm(algorithm), .dialect = key, .user_agent = "miner/1.0"};
    dialect = dialect_for(pool).make(pool);
    return dialect->greeting().text();
  }
  Reaction receive(const std::string& line) { return dialect->receive(Json::parse(line)); }
  Reaction notify(const std::vector<Json>& params) {
    return dialect->receive(Json::object({{"method", "mining.notify"}, {"params", Json::array(params)}}));
  }

  std::string submit(const Job& job, std::uint64_t nonce, std::string_view hash) {
    Share share{.job = JobIssuer().issue(job), .nonce = nonce};
    share.digest = job.algorithm->make_hasher(*job.algorithm)->hash(share.input(), *job.height);
    EXPECT_EQ(to_hex(share.digest.hash), hash);
    EXPECT_TRUE(job.target.met_by(share.digest.hash, job.algorithm->hash_order));
    return dialect->submission(share).text();
  }

  std::unique_ptr<Dialect> dialect;
};

TEST_F(DatasetDialect, KawPowStratum) {
  EXPECT_EQ(open("kawpow", "WALLET.rig1"), R"({"id":1,"method":"mining.subscribe","params":["miner/1.0"]})");
  EXPECT_EQ(receive(R"({"id":1,"result":[null,"5e1a"],"error":null})").to_send.at(0).text(),
            R"({"id":2,"method":"mining.authorize","params":["WALLET.rig1","x"]})");
  receive(R"({"id":2,"result":true,"error":null})");
  const Job job =
      notify({"1f", kawpow_header, seed_1, '0' + std::string(63, 'f'), true, 7654, "1b00c7e9"}).job.value();
  EXPECT_EQ(job.nonce_space.free_bits, 48U);
  EXPECT_EQ(
      submit(job, job.nonce_space.prefix + 4,
             "09a34ad441f04e9abbefc36262708b3b9937f07c9c636757abb175349837c896"),
      fmt::format(
          R"({{"id":3,"method":"mining.submit","params":["WALLET.rig1","1f","0x5e1a000000000004","0x{}","0x{}"]}})",
          kawpow_header, "8c2c5a12725de3466013108b71451b83ea258ad08648d69e8a7ca2255cdeedbe"));

  const auto refused = [&](const char* words, const Json& seed, const Json& height,
                           const char* target = "ff") {
    return fails_with<ProtocolError>(words, [&] {
      notify({"1f", kawpow_header, seed, target, true, height});
    });
  };
  EXPECT_TRUE(refused("contradicts its height", seed_1, 15000));
  EXPECT_TRUE(refused("takes at most", seed_1, 1e15));
  EXPECT_TRUE(refused("height is missing", seed_1, nullptr));
  EXPECT_TRUE(refused("seed is not", "29", 7654));
  EXPECT_TRUE(refused("target is zero", seed_1, 7654, "00"));
}

TEST_F(DatasetDialect, EthereumStratum) {
  EXPECT_EQ(open("etchash", "0xWALLET.rig1"),
            R"({"id":1,"method":"mining.subscribe","params":["miner/1.0","EthereumStratum/1.0.0"]})");
  receive(R"({"id":1,"result":[["mining.notify","9d41","EthereumStratum/1.0.0"],"07c3"],"error":null})");
  receive(R"({"id":2,"result":true,"error":null})");
  receive(R"({"id":null,"method":"mining.set_difficulty","params":[1e-08]})");
  const char* const header = "3e23e8160039594a33894f6564e1b1348bbd7a0088d42c4acb73eeaed59c009d";
  const Job job = notify({"2a", seed_390, header, true}).job.value();
  EXPECT_EQ(submit(job, job.nonce_space.prefix + 0x3a,
                   "05f01d0816334a2b6857a8cadb182df667bbdc0bd5820e1b5a0688b4feae8dd0"),
            R"({"id":3,"method":"mining.submit","params":["0xWALLET.rig1","2a","00000000003a"]})");
  for (const std::string& seed : {std::string(header), to_hex(ethash::seed_after(391))}) {
    EXPECT_TRUE(fails_with<ProtocolError>("no epoch", [&] { notify({"2b", seed, header, true}); }));
  }
}

TEST_F(DatasetDialect, EthProxy) {
  EXPECT_EQ(open("etchash", "0xWALLET.rig1", "eth-proxy"),
            R"({"id":1,"method":"eth_submitLogin","params":["0xWALLET"],"worker":"rig1"})");
  EXPECT_EQ(receive(R"({"id":1,"jsonrpc":"2.0","result":true})").to_send.at(0).text(),
            R"({"id":2,"method":"eth_getWork","params":[]})");
  const char* const header = "0x2e7d2c03a9507ae265ecf5b5356885a53393a2029d241394997265a1a25aefc6";
  const auto work = [&](const char* more) {
    return fmt::format(
        R"({{"id":2,"result":["{}","0x{}","0xda740da740da740da740da740da740da740da740da740da740da740da740da"{}]}})",
        header, seed_390, more);
  };
  const Job job = receive(work("")).job.value();
  EXPECT_NEAR(job.difficulty(), 300, 1e-6);
  EXPECT_EQ(
      submit(job, 0x93b07d52e4a10043, "00cbe9a2e7259df0c5afb3c7488175454aef2039bb410c3417f29ce754658a54"),
      fmt::format(
          R"({{"id":3,"method":"eth_submitWork","params":["0x93b07d52e4a10043","{}","0x{}"],"worker":"rig1"}})",
          header, "15cf1126f3a2ad02878df1eb981384eb48689914d5308292acf38592c363c085"));
  EXPECT_FALSE(dialect->is_verdict(Json::parse(work(""))));
  EXPECT_EQ(receive(work(R"(,"0xb28725")")).job->height, 11'700'005U);
  EXPECT_TRUE(fails_with<ProtocolError>("contradicts", [&] { receive(work(R"(,"0x1")")); }));
  EXPECT_EQ(dialect->rate_report(255).value()["params"][0].string(), "0x" + std::string(62, '0') + "ff");
}

}  // namespace

}  // namespace sluice::test
