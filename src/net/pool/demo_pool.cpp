#include "net/pool/demo_pool.h"

#include <algorithm>

#include "base/errors.h"
#include "net/protocols/table.h"

namespace sluice {

namespace {

// With a temporary PoolSettings, GCC 12 wrongly warns that its address is uninitialized.
const DialectKind& kind_of(const Algorithm& algorithm, const std::optional<std::string>& dialect) {
  PoolSettings pool;
  pool.algorithm = &algorithm;
  pool.dialect = dialect;
  const DialectKind& kind = dialect_for(pool);
  if (kind.is_for_nodes)
    throw UsageError(fmt::format("dialect: {} is for solo mining, and has no demo pool", kind.key));
  return kind;
}

}  // namespace

DemoPool::DemoPool(Loop& loop, const Algorithm& algorithm, const Log& log,
                   const std::optional<std::string>& dialect, std::uint64_t first_height)
    : algorithm_(algorithm),
      log_(log.named("demo pool")),
      dialect_key_(kind_of(algorithm, dialect).key),
      dialect_(kind_of(algorithm, dialect).make_demo(algorithm)),
      validator_(loop, algorithm),
      height_(std::min(first_height, algorithm.max_height)),
      job_timer_(loop),
      listener_(loop, [this] { accept_miner(); }) {
  push_job();
}

PoolSettings DemoPool::settings() const {
  return {.address = listener_.address(),
          .user = dialect_->wallet(),
          .algorithm = &algorithm_,
          .dialect = dialect_key_};
}

void DemoPool::set_hashes_per_share(double hashes) {
  hashes_per_share_ = hashes;
  push_job();
}

void DemoPool::set_job_interval(Seconds interval) {
  job_interval_ = interval;
  job_timer_.once(job_interval_, [this] { push_job(); });
}

void DemoPool::push_job() {
  if (miners_seen_ > 0 && height_ < algorithm_.max_height) ++height_;
  validator_.start_job(dialect_->make_job(height_, hashes_per_share_));
  for (const auto& [id, miner] : miners_) {
    if (miner.logged_in) send(id, dialect_->announce(validator_.current_job()));
  }
  set_job_interval(job_interval_);
}

void DemoPool::accept_miner() {
  const MinerId id = ++miners_seen_;
  miners_[id].stream =
      listener_.accept({.on_data = [this, id](std::string_view bytes) { receive(id, bytes); },
                        .on_closed = [this, id](const std::string&) { miners_.erase(id); }});
}

void DemoPool::receive(MinerId id, std::string_view bytes) {
  Miner& miner = miners_.at(id);
  try {
    while (const auto line = miner.lines.next(bytes)) {
      const DemoReaction reaction = dialect_->receive(Json::parse(*line), validator_.current_job());
      send(id, reaction.to_send);
      miner.logged_in = miner.logged_in || reaction.logged_in;
      if (!reaction.share) continue;
      if (!miner.logged_in) throw ProtocolError("a share before the login");
      validator_.validate(*reaction.share, [this, id, share = *reaction.share](const ShareVerdict& verdict) {
        answer(id, share, verdict);
      });
    }
  } catch (const std::exception& error) {
    log_.warning("disconnected a miner: {}", error.what());
    miners_.erase(id);
  }
}

void DemoPool::answer(MinerId id, const SubmittedShare& share, const ShareVerdict& verdict) {
  if (verdict.kind == ShareVerdict::Kind::accepted) {
    ++stats_.accepted;
    return send(id, {dialect_->acceptance(share)});
  }
  ++(verdict.kind == ShareVerdict::Kind::stale ? stats_.stale : stats_.invalid);
  send(id, {dialect_->rejection(share, verdict.reason)});
}

void DemoPool::send(MinerId id, const std::vector<Json>& messages) {
  const auto miner = miners_.find(id);
  if (miner == miners_.end()) return;  // It left while its share was being checked.
  for (const Json& message : messages) miner->second.stream->write(message.text() + '\n');
}

}  // namespace sluice
