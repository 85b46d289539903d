#include "net/pool/node_policy.h"

#include <utility>

#include "base/text.h"
#include "net/protocols/common/limits.h"

namespace sluice {

NodePolicy::Actions NodePolicy::take_poll(NodeReaction reply, bool has_backup, Clock::time_point now) {
  failed_polls_ = 0;
  last_good_poll_ = now;
  const bool is_new = reply.job && (!job_ || reply.job->id != job_->id);
  if (is_new) {
    job_ = std::move(reply.job);
    job_->clean = !reply.tip || reply.tip != tip_;
    job_->grace = reply.tip ? 0 : grace_without_height;
    tip_ = std::move(reply.tip);
    if (job_->clean) {
      ++tip_number_;
      tip_time_ = now;
    }
  }

  Actions actions = settle_by_chain(now);
  actions.warning = std::move(reply.warning);
  const bool was_stalled = std::exchange(is_stalled_, now - tip_time_ >= stall_time());
  if (is_stalled_ && !was_stalled) actions.warning = stalled_node_warning(stall_time());
  // With no backup, mining goes on: this rig may be the only one that can move a small chain.
  const bool was_mining = std::exchange(is_mining_, !is_stalled_ || !has_backup);
  if (is_mining_ && (is_new || !was_mining)) actions.job = job_;
  actions.no_work = was_mining && !is_mining_;
  return actions;
}

NodePolicy::Actions NodePolicy::take_failed_poll(const std::string& reason, Clock::time_point now) {
  Actions actions = settle_by_chain(now);
  ++failed_polls_;
  const bool is_down =
      failed_polls_ >= max_failed_polls || (failed_polls_ > 1 && now - last_good_poll_ >= timeout_);
  if (job_ && !is_down) return actions;
  if (blocks_.empty()) {
    actions.failure = reason;
  } else if (std::exchange(is_mining_, false)) {
    // The session stays, so that the node gets the block if it comes back in time.
    actions.warning = reason;
    actions.no_work = true;
  }
  return actions;
}

bool NodePolicy::add_block(const Share& block, Clock::time_point now) {
  const Job& job = *block.job;
  // A node says OK to a rival of its own newest block, which earns nothing.
  if (job.generation <= solved_generation_ && now < refuse_rivals_until_) return false;
  return blocks_.try_emplace(job.generation, Block{block, tip_number_ + job.grace, now}).second;
}

std::vector<Share> NodePolicy::blocks_to_send() {
  std::vector<Share> due;
  for (auto& [generation, block] : blocks_) {
    if (block.state != Block::State::to_send) continue;
    block.state = Block::State::sent;
    ++block.attempts;
    due.push_back(block.share);
  }
  return due;
}

NodePolicy::Actions NodePolicy::take_verdict(const Share& share, const std::optional<Verdict>& verdict,
                                             Clock::time_point now) {
  Block& block = blocks_.at(share.job->generation);
  if (!verdict) {
    block.state = Block::State::to_send;
  } else if (verdict->reason == "duplicate" && (kind_.calls_new_blocks_duplicate || block.attempts > 1)) {
    block.state = Block::State::awaits_next_height;
  } else {
    return {.results = {settle(blocks_.extract(share.job->generation).mapped(), *verdict, now)}};
  }
  return settle_by_chain(now);
}

std::optional<Verdict> NodePolicy::verdict_by_chain(const Block& block, Clock::time_point now) const {
  const bool has_moved = tip_number_ > block.last_tip;
  if (block.state == Block::State::awaits_next_height) {
    if (has_moved) return Verdict{.accepted = true};
    if (last_good_poll_ - block.found >= timeout_ || now - block.found >= stall_time())
      return Verdict{.reason = "the node said \"duplicate\", but its chain has not moved"};
  } else if (block.state == Block::State::to_send && (has_moved || now - block.found >= stall_time())) {
    return Verdict{.reason = "the node gave no verdict in time, though it may have taken the block",
                   .stale = true};
  }
  return std::nullopt;
}

NodePolicy::Actions NodePolicy::settle_by_chain(Clock::time_point now) {
  Actions actions;
  std::erase_if(blocks_, [&](const auto& entry) {
    const std::optional<Verdict> verdict = verdict_by_chain(entry.second, now);
    if (verdict) actions.results.push_back(settle(entry.second, *verdict, now));
    return verdict.has_value();
  });
  return actions;
}

ShareResult NodePolicy::settle(const Block& block, Verdict verdict, Clock::time_point now) {
  if (verdict.accepted) {
    solved_generation_ = block.share.job->generation;
    refuse_rivals_until_ = after(timeout_, now);
  } else if (block.state == Block::State::sent && block.share.job->id != job_->id) {
    verdict.stale = true;
    if (verdict.reason.empty()) verdict.reason = "the node has replaced this work";
  }
  return {block.share, verdict.accepted, verdict.stale, printable(verdict.reason, limits::quoted_bytes),
          now - block.found};
}

}  // namespace sluice
