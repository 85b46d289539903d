// The dialects of nodes, without I/O.
#include <gtest/gtest.h>

#include "base/errors.h"
#include "net/example.h"
#include "net/pool/pool_client.h"
#include "net/protocols/common/node_dialect.h"
#include "support/fails_with.h"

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

std::string header() {
  return "010088cabad906" + std::string(64, '1') + "00000000";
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
  EXPECT_TRUE(fails_with<UsageError>("Stratum port", [] { check_pool(node_for("progpowz")); }));
  EXPECT_TRUE(fails_with<UsageError>("with -u", [] { check_pool(node_for("cn/r", "")); }));
  EXPECT_EQ(node_kind_for(node_for("lyra2-webchain", "")).poll_interval, Seconds(0.25));
  EXPECT_EQ(node_kind_for(node_for("", example_pool().user)).poll_interval, Seconds(0.25));
}

TEST(Nodes, AReplyThatDoesNotJudgeTheBlockIsNoVerdict) {
  for (const char* algorithm : {"kawpow", "firopow", "etchash", "lyra2-webchain", "cn/0"}) {
    for (const char* reply : {"{}", "null", R"({"id":1,"error":null})", R"({"result":{"status":"BUSY"}})",
                              R"({"error":{"code":-32603,"message":"Internal error"}})",
                              R"({"error":{"code":-28,"message":"Loading block index..."}})",
                              R"({"error":{"code":-9,"message":"Core is busy"}})"}) {
      EXPECT_THROW(dialect_of(algorithm)->verdict(Json::parse(reply)), ProtocolError) << algorithm << reply;
    }
  }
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
  const auto tip = renew(*dialect).tip;
  ASSERT_TRUE(tip);
  EXPECT_EQ(renew(*dialect).tip, tip);
  EXPECT_NE(renew(*dialect, block_template().add("prev_hash", "bb")).tip, tip);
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

}  // namespace
}  // namespace sluice::test
