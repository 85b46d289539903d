// The dialects of nodes, without I/O.
#include <gtest/gtest.h>

#include "base/errors.h"
#include "net/example.h"
#include "net/fails_with.h"
#include "net/pool/client.h"
#include "net/protocols/common/node_dialect.h"

namespace sluice::test {
namespace {

PoolSettings node_for(std::string_view algorithm, std::string wallet = "WALLET") {
  return {.address = {"node.example", 1},
          .user = std::move(wallet),
          .algorithm = find_algorithm(algorithm),
          .daemon = true};
}

std::unique_ptr<NodeDialect> dialect_of(std::string_view algorithm) {
  const PoolSettings node = node_for(algorithm);
  return node_kind_for(node).make(*node.algorithm, node.user);
}

std::string header(const std::string& nonce = "00000000") {
  return "010088cabad906" + std::string(64, '1') + nonce;
}

Json block_template() {
  return Json::object({{"blockhashing_blob", header() + std::string(66, '2')},
                       {"blocktemplate_blob", header() + "abcd"},
                       {"difficulty", 100},
                       {"wide_difficulty", "0x64"},
                       {"height", 7},
                       {"prev_hash", "aa"},
                       {"seed_hash", ""},
                       {"status", "OK"}});
}

NodeReaction renew(NodeDialect& dialect, const Json& work = block_template()) {
  dialect.poll(true);
  return dialect.receive(Json::object().add("result", work));
}

TEST(Nodes, NeedAnAlgorithmAndSomeAWallet) {
  EXPECT_TRUE(fails_with<UsageError>("with -a", [] { check_pool(node_for("")); }));
  EXPECT_TRUE(fails_with<UsageError>("with -u", [] { check_pool(node_for("cn/r", "")); }));
  EXPECT_EQ(node_kind_for(node_for("lyra2-webchain", "")).name, "webchain");
  EXPECT_EQ(node_kind_for(node_for("", example_pool().user)).name, "webchain");
}

TEST(CryptoNoteNode, PutsTheNonceIntoTheTemplate) {
  const auto dialect = dialect_of("cn/r");
  const JobPtr job = JobIssuer().issue(renew(*dialect).job.value());
  EXPECT_EQ(job->height, 7U);
  EXPECT_EQ(job->target, Target::below(0x028f5c28f5c28f5c));
  EXPECT_EQ(dialect->submission({.job = job, .nonce = 0x30000024}).body["params"][0].string(),
            header("24000030") + "abcd");
}

TEST(CryptoNoteNode, FetchesATemplateOnlyForANewTip) {
  const auto dialect = dialect_of("cn/0");
  const auto fetches_after = [&](Json tip) {
    renew(*dialect);
    dialect->poll(false);
    return dialect->receive(tip.add("status", "OK")).next.has_value();
  };
  EXPECT_FALSE(fetches_after(Json::object({{"height", 7}, {"hash", "aa"}})));
  EXPECT_TRUE(fetches_after(Json::object({{"height", 7}, {"hash", "bb"}})));
  EXPECT_FALSE(fetches_after(Json::object().add("height", 7)));
  EXPECT_TRUE(fetches_after(Json::object().add("height", 8)));
}

TEST(CryptoNoteNode, ARenewalLeavesEarlierWorkLive) {
  const auto dialect = dialect_of("cn/0");
  EXPECT_TRUE(renew(*dialect).job->clean);
  EXPECT_FALSE(renew(*dialect).job->clean);
  EXPECT_TRUE(renew(*dialect, block_template().add("prev_hash", "bb")).job->clean);
}

TEST(CryptoNoteNode, ReadsADifficultyBeyond64Bits) {
  const Json work = block_template().add("wide_difficulty", "0x40000000000000064");
  EXPECT_NEAR(renew(*dialect_of("cn/0"), work).job->difficulty() / 0x1p66, 1, 1e-9);
}

TEST(CryptoNoteNode, WarnsOfRandomX) {
  EXPECT_FALSE(renew(*dialect_of("cn/r")).warning);
  EXPECT_TRUE(renew(*dialect_of("cn/r"), block_template().add("seed_hash", "ab")).warning);
}

TEST(CryptoNoteNode, ExplainsBadTemplates) {
  const auto refuses = [](const Json& work, const char* words) {
    EXPECT_TRUE(fails_with<ProtocolError>(words, [&] { renew(*dialect_of("cn/0"), work); }));
  };
  refuses(block_template().add("status", "BUSY"), "syncing");
  refuses(block_template().add("status", "PAYMENT REQUIRED"), "PAYMENT REQUIRED");
  refuses(block_template().add("difficulty", 0), "difficulty");
  refuses(block_template().add("blocktemplate_blob", "0100"), "byte 39");
  refuses(block_template().add("blocktemplate_blob", "02" + header().substr(2)), "byte 39");
  const std::string early(152, '0');
  refuses(block_template().add("blocktemplate_blob", early).add("blockhashing_blob", early), "byte 39");
  refuses(nullptr, "CryptoNote node?");
}

TEST(WebchainNode, TurnsWorkIntoAJobOnce) {
  const std::string seal = "0x" + std::string(64, 'a');
  const auto work = [&](const std::string& target) {
    return Json::object().add("result", Json::array({seal, example_job()["blob"], target, "0x1f"}));
  };
  const auto dialect = dialect_of("lyra2v2-webchain");
  EXPECT_TRUE(fails_with<ProtocolError>("target", [&] { dialect->receive(work("0x01")); }));
  EXPECT_TRUE(
      fails_with<ProtocolError>("zero", [&] { dialect->receive(work("0x" + std::string(64, '0'))); }));

  const Json reply = work("0x0040" + std::string(60, '0'));
  const JobPtr job = JobIssuer().issue(dialect->receive(reply).job.value());
  EXPECT_NEAR(job->difficulty(), 1024, 1e-6);
  EXPECT_EQ(job->height, 31U);
  EXPECT_FALSE(dialect->receive(reply).job);
  EXPECT_EQ(dialect->submission({.job = job, .nonce = example_nonce}).body["params"].text(),
            Json::array({"0x23050000551eed5e", seal, "0x" + std::string(64, '0')}).text());
  EXPECT_FALSE(dialect->verdict(Json::parse(R"({"id":1,"result":false})")).accepted);
}

}  // namespace
}  // namespace sluice::test
