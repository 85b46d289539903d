// The rules of solo mining, with a clock that the tests move.
#include "net/pool/node_policy.h"

#include <gtest/gtest.h>

#include "net/protocols/table.h"

namespace sluice::test {
namespace {

class NodeRules : public testing::Test {
 protected:
  using Actions = NodePolicy::Actions;

  void SetUp() override { use("etchash"); }

  void use(std::string_view name) {
    algorithm = find_algorithm(name);
    policy.emplace(node_kind_for({.user = "WALLET", .algorithm = algorithm, .daemon = true}), Seconds(20));
    poll("a", "100");
  }

  void wait(double seconds) { now = after(Seconds(seconds), now); }

  Actions poll(std::string id, std::optional<std::string> tip) {
    Job work{
        .algorithm = algorithm, .id = std::move(id), .input = Bytes(40), .nonce_space = {.free_bits = 64}};
    Actions actions = policy->take_poll({.job = std::move(work), .tip = std::move(tip)}, has_backup, now);
    if (actions.job) job = issuer.issue(*actions.job);
    return actions;
  }

  Actions fail_poll() { return policy->take_failed_poll("busy", now); }
  bool find_block() { return policy->add_block({.job = job}, now); }

  // Sends the one block that is due, and gives the node's answer to it.
  Actions answer(const std::optional<Verdict>& verdict) {
    const std::vector<Share> due = policy->blocks_to_send();
    EXPECT_EQ(due.size(), 1U);
    return policy->take_verdict(due.at(0), verdict, now);
  }

  static std::string outcome(const Actions& actions) {
    std::string text;
    for (const ShareResult& it : actions.results)
      text += it.accepted ? "accepted" : it.stale ? "stale" : "rejected";
    return text;
  }

  const Verdict accepted{.accepted = true};
  const Verdict duplicate{.reason = "duplicate"};
  const Algorithm* algorithm = nullptr;
  std::optional<NodePolicy> policy;
  Clock::time_point now = after(Seconds(1), {});
  bool has_backup = true;
  JobIssuer issuer;
  JobPtr job;
};

TEST_F(NodeRules, ABlockIsSentAgainUntilTheNodeRules) {
  ASSERT_TRUE(find_block());
  for (int attempt = 0; attempt < 3; ++attempt) EXPECT_EQ(outcome(answer(std::nullopt)), "");
  EXPECT_EQ(outcome(poll("renewed", "100")), "");
  EXPECT_EQ(outcome(answer(accepted)), "accepted");
  EXPECT_TRUE(policy->blocks_to_send().empty());
}

TEST_F(NodeRules, ABlockWithNoVerdictIsStaleOnceTheChainMoves) {
  find_block();
  answer(std::nullopt);
  EXPECT_EQ(outcome(poll("b", "101")), "stale");
  EXPECT_EQ(policy->pending_blocks(), 0U);
}

TEST_F(NodeRules, AVerdictMayComeAfterTheNextHeight) {
  find_block();
  const Share block = policy->blocks_to_send().at(0);
  EXPECT_EQ(outcome(poll("b", "101")), "");
  EXPECT_TRUE(find_block());
  EXPECT_EQ(outcome(policy->take_verdict(block, accepted, now)), "accepted");
  EXPECT_EQ(outcome(answer(accepted)), "accepted");
}

TEST_F(NodeRules, ABlockOutlastsAnOutageWhileABackupMines) {
  find_block();
  int withdrawals = 0;
  for (int second = 0; second < 60; ++second) {
    wait(1);
    answer(std::nullopt);
    const Actions actions = fail_poll();
    EXPECT_FALSE(actions.failure);
    withdrawals += actions.no_work ? 1 : 0;
  }
  EXPECT_EQ(withdrawals, 1);
  EXPECT_TRUE(poll("a", "100").job);
  EXPECT_EQ(outcome(answer(accepted)), "accepted");
}

TEST_F(NodeRules, ABlockIsGivenUpWhenTheNodeStaysAway) {
  find_block();
  answer(std::nullopt);
  fail_poll();
  wait(300);
  const Actions actions = fail_poll();
  EXPECT_EQ(outcome(actions), "stale");
  EXPECT_EQ(actions.failure, "busy");
}

TEST_F(NodeRules, WorkThatIsRenewedAtOneHeightStaysLive) {
  const JobPtr first = job;
  for (int renewal = 0; renewal < 20; ++renewal) EXPECT_TRUE(poll(std::to_string(renewal), "100").job);
  EXPECT_TRUE(issuer.is_live(*first));
  EXPECT_TRUE(policy->add_block({.job = first}, now));
  EXPECT_EQ(outcome(answer(Verdict{})), "stale");
  poll("b", "101");
  EXPECT_FALSE(issuer.is_live(*first));
}

TEST_F(NodeRules, WorkWithNoHeightStaysLiveThroughSomeChanges) {
  poll("b", std::nullopt);
  const JobPtr first = job;
  for (int change = 0; change < 8; ++change) poll(std::to_string(change), std::nullopt);
  EXPECT_TRUE(issuer.is_live(*first));
  poll("c", std::nullopt);
  EXPECT_FALSE(issuer.is_live(*first));
}

TEST_F(NodeRules, RivalsOfAnAcceptedBlockAreSentOnlyIfTheChainStandsStill) {
  find_block();
  EXPECT_FALSE(find_block());
  EXPECT_EQ(outcome(answer(Verdict{.reason = "high-hash"})), "rejected");
  EXPECT_TRUE(find_block());
  answer(accepted);
  EXPECT_FALSE(find_block());
  wait(20);
  EXPECT_TRUE(find_block());
}

TEST_F(NodeRules, FirosDuplicateIsAcceptedOnceTheChainMoves) {
  use("firopow");
  for (int height = 101; height <= 120; ++height) {
    ASSERT_TRUE(find_block());
    EXPECT_EQ(outcome(answer(duplicate)), "");
    EXPECT_EQ(outcome(poll(std::to_string(height), std::to_string(height))), "accepted");
  }
  find_block();
  answer(duplicate);
  wait(20);
  EXPECT_EQ(outcome(poll("renewed", "120")), "rejected");
}

TEST_F(NodeRules, OtherNodesDuplicateCountsOnlyForABlockThatWasSentAgain) {
  use("kawpow");
  find_block();
  EXPECT_EQ(outcome(answer(duplicate)), "rejected");
  find_block();
  answer(std::nullopt);
  answer(duplicate);
  EXPECT_EQ(outcome(poll("b", "101")), "accepted");
}

TEST_F(NodeRules, TheJobIsKeptThroughFourFailedPolls) {
  for (int round = 0; round < 10; ++round) {
    EXPECT_FALSE(poll("a", "100").job);
    for (int failure = 0; failure < 4; ++failure) {
      wait(0.5);
      const Actions actions = fail_poll();
      EXPECT_FALSE(actions.failure || actions.no_work);
    }
  }
  EXPECT_EQ(fail_poll().failure, "busy");
}

TEST_F(NodeRules, TwoTimeoutsEndTheSessionAndSoDoesAFailedFirstPoll) {
  wait(20);
  EXPECT_FALSE(fail_poll().failure);
  wait(20);
  EXPECT_TRUE(fail_poll().failure);
  const NodeKind kind;
  EXPECT_TRUE(NodePolicy(kind, Seconds(20)).take_failed_poll("down", now).failure);
}

TEST_F(NodeRules, AStalledNodeGivesWayToTheBackupUntilItsChainMoves) {
  wait(299);
  EXPECT_FALSE(poll("a", "100").warning);
  wait(1);
  const Actions stalled = poll("a", "100");
  EXPECT_TRUE(stalled.warning && stalled.no_work);
  const Actions renewed = poll("renewed", "100");
  EXPECT_FALSE(renewed.warning || renewed.no_work || renewed.job);
  EXPECT_TRUE(poll("b", "101").job);
}

TEST_F(NodeRules, AStalledNodeWithNoBackupIsStillMined) {
  has_backup = false;
  wait(300);
  const Actions stalled = poll("renewed", "100");
  EXPECT_TRUE(stalled.warning && stalled.job && !stalled.no_work);
}

TEST_F(NodeRules, EveryKindOfNodeHasABlockTime) {
  for (const Protocol& it : protocols())
    EXPECT_TRUE(!it.node || it.node->block_time >= Seconds(10)) << it.name;
}

}  // namespace
}  // namespace sluice::test
