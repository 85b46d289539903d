// The rules of solo mining, which are the same for every kind of node that is polled. NodePolicy has no
// socket and reads no clock: the node's session reports what happened, and does what the policy returns.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "net/pool/session.h"
#include "net/protocols/common/node_dialect.h"

namespace sluice {

class NodePolicy {
 public:
  // The job is kept through fewer failed polls in a row than this.
  static constexpr unsigned max_failed_polls = 5;
  // A healthy chain stands still for so many block times once in e^20, or 500 million, blocks.
  static constexpr unsigned stalled_block_times = 20;
  // Where a node names no height, a block is still sent after so many changes of its work.
  static constexpr unsigned grace_without_height = 8;

  struct Actions {
    std::vector<ShareResult> results;
    std::optional<std::string> warning;
    std::optional<Job> job;
    bool no_work = false;                // The job is withdrawn, and the session goes on polling.
    std::optional<std::string> failure;  // The session ends.
  };

  NodePolicy(const NodeKind& kind, Seconds timeout) : kind_(kind), timeout_(timeout) {}

  // The two ways for a poll to end. A stalled node's job is withdrawn only if there is a backup.
  Actions take_poll(NodeReaction reply, bool has_backup, Clock::time_point now);
  Actions take_failed_poll(const std::string& reason, Clock::time_point now);

  // False for a rival of a block that the node has been given: only one of them could be paid.
  bool add_block(const Share& block, Clock::time_point now);
  // The blocks to send now, for the first time or again. Each must be followed by take_verdict().
  std::vector<Share> blocks_to_send();
  // Without a verdict, the request has failed or the node was not ready, and the block is due again.
  Actions take_verdict(const Share& block, const std::optional<Verdict>& verdict, Clock::time_point now);

  std::size_t pending_blocks() const { return blocks_.size(); }

 private:
  struct Block {
    enum class State { to_send, sent, awaits_next_height };

    Share share;
    std::uint64_t last_tip = 0;  // Once tip_number_ is beyond this, the block is too late.
    Clock::time_point found;
    State state = State::to_send;
    unsigned attempts = 0;
  };

  Seconds stall_time() const { return stalled_block_times * kind_.block_time; }
  std::optional<Verdict> verdict_by_chain(const Block& block, Clock::time_point now) const;
  ShareResult settle(const Block& block, Verdict verdict, Clock::time_point now);
  Actions settle_by_chain(Clock::time_point now);

  const NodeKind& kind_;
  Seconds timeout_;

  std::optional<Job> job_;  // The node's newest.
  std::optional<std::string> tip_;
  std::uint64_t tip_number_ = 0;  // Counts the moves of the chain.
  Clock::time_point tip_time_;
  bool is_stalled_ = false;
  bool is_mining_ = false;  // Whether job_ has been passed on, and not withdrawn.

  unsigned failed_polls_ = 0;  // In a row.
  Clock::time_point last_good_poll_;

  std::map<std::uint64_t, Block> blocks_;  // Those with no result yet, by their job's generation.
  std::uint64_t solved_generation_ = 0;    // Of the last accepted block.
  Clock::time_point refuse_rivals_until_;
};

}  // namespace sluice
