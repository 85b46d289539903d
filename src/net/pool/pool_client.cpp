#include "net/pool/pool_client.h"

#include <algorithm>
#include <utility>

#include "base/errors.h"
#include "base/text.h"
#include "net/io/layer.h"
#include "net/pool/dialect_search.h"
#include "net/protocols/common/limits.h"
#include "net/protocols/common/stratum.h"
#include "net/protocols/table.h"

namespace sluice {
namespace {

bool is_repeat(const Job& job, const Job& last) {
  return job.id == last.id && job.algorithm == last.algorithm && job.input == last.input &&
         job.target == last.target && job.height == last.height &&
         job.nonce_space.prefix == last.nonce_space.prefix;
}

}  // namespace

void check_pool(const PoolSettings& pool) {
  if (is_polled(pool)) {
    node_kind_for(pool);
    return;
  }
  const DialectKind& kind = dialect_for(pool);
  if (kind.websocket_path && !has_websockets()) {
    throw UsageError(
        fmt::format("{}: {} needs a WebSocket, and this sluice was built without the library wslay",
                    pool.address.text(), kind.title));
  }
  kind.check(pool);
}

struct PoolClient::Pool {
  Pool(const PoolSettings& its, const NetworkSettings& network, const Log& parent)
      : settings(its), log(parent.named(its.address.text())), health(network), dialects(its) {}

  PoolSettings settings;
  Log log;
  PoolHealth health;
  DialectSearch dialects;
  PoolQuirks quirks;

  std::unique_ptr<Session> session;
  std::optional<Job> job;                 // The session's latest, which a switch to this pool starts with.
  std::optional<Endpoint> redirected_to;  // Until the next failure.
  std::vector<Share> blocks_to_resend;    // That the last session got no verdict on.
  bool is_needed = false;
  bool has_no_work = false;  // The pool has said so.
  bool is_down = false;      // Its outage has been reported.
};

PoolClient::PoolClient(Loop& loop, NetworkSettings settings, Log log, PoolClientEvents events)
    : loop_(loop), log_(std::move(log)), events_(std::move(events)), update_timer_(loop) {
  reconfigure(std::move(settings));
}

PoolClient::~PoolClient() = default;

void PoolClient::reconfigure(NetworkSettings settings) {
  if (settings.pools.empty()) throw UsageError("no pool is given");
  for (const PoolSettings& pool : settings.pools) check_pool(pool);
  settings_ = std::move(settings);

  std::vector<std::unique_ptr<Pool>> old = std::exchange(pools_, {});
  const Pool* const old_first = old.empty() ? nullptr : old.front().get();
  for (const PoolSettings& wanted : settings_.pools) {
    const auto kept = std::ranges::find_if(old, [&](const auto& it) { return it && it->settings == wanted; });
    pools_.push_back(kept != old.end() ? std::move(*kept) : std::make_unique<Pool>(wanted, settings_, log_));
  }
  for (const auto& dropped : old) {
    if (dropped) hang_up(*dropped);
  }
  if (!job_) active_ = pools_.front().get();
  // Whoever puts a pool first wants it tried now.
  if (pools_.front().get() != old_first) pools_.front()->health.forgive();
  update_soon();
}

void PoolClient::restart() {
  for (const auto& pool : pools_) {
    if (!pool->session) continue;
    hang_up(*pool);
    pool->health.await_job(loop_.now());
  }
  update_soon();
}

bool PoolClient::submit(const Share& share) {
  return job_ && issuer_.is_live(*share.job) && active_->session->submit(share);
}

std::string PoolClient::pool_name() const {
  return active_->settings.address.text();
}

void PoolClient::report_hashrate(double hashes_per_second) {
  if (job_) active_->session->report_hashrate(hashes_per_second);
}

bool PoolClient::is_solo() const {
  return active_->settings.daemon;
}

// The connection stays, since the pool may change its algorithm.
void PoolClient::report_unusable_job(const std::string& reason) {
  if (pools_.size() == 1 || active_->health.grade(loop_.now()) >= PoolHealth::Grade::unusable) return;
  const Seconds penalty = active_->health.penalize(loop_.now(), PoolHealth::Grade::unusable);
  active_->log.warning("no GPU can mine this pool's jobs ({}), so other pools are preferred for {}", reason,
                       format_duration(penalty));
  update_soon();
}

const PoolSettings& PoolClient::pool_settings() const {
  return active_->settings;
}

ConnectionStatus PoolClient::status() const {
  return {.pool = pool_name(),
          .peer = job_ ? active_->session->peer() : PeerInfo(),
          .uptime = job_ ? active_->health.uptime(loop_.now()) : std::nullopt,
          .failures = failures_,
          .rank = rank_of(*active_)};
}

std::size_t PoolClient::rank_of(const Pool& pool) const {
  const auto place = std::ranges::find_if(pools_, [&](const auto& it) { return it.get() == &pool; });
  return static_cast<std::size_t>(place - pools_.begin());
}

// For calls from the owner, which must not cause an event.
void PoolClient::update_soon() {
  announced_job_ = job_;
  update_timer_.once(Seconds(0), [this] { update(); });
}

void PoolClient::update() {
  const Clock::time_point now = loop_.now();
  std::vector<const PoolHealth*> health;
  health.reserve(pools_.size());
  for (const auto& pool : pools_) health.push_back(&pool->health);
  const auto current = job_ ? std::optional(rank_of(*active_)) : std::nullopt;
  const FailoverPlan plan = plan_failover(health, current, now);
  if (plan.mine_for && plan.mine_for != current) switch_to(*pools_[*plan.mine_for]);

  std::optional<Clock::time_point> next;
  for (std::size_t rank = 0; rank < pools_.size(); ++rank) {
    Pool& pool = *pools_[rank];
    const bool was_needed = std::exchange(pool.is_needed, rank < plan.needed || rank == plan.mine_for);
    if (!pool.is_needed) {
      // A found block is worth waiting for.
      if (pool.settings.daemon && pool.session && pool.session->unanswered_shares() > 0) continue;
      hang_up(pool);
      pool.health.on_dismissed(now);
      pool.redirected_to.reset();
      continue;
    }
    if (!was_needed) {
      if (rank > 0) pool.log.info("trying this backup pool");
      pool.health.await_job(now);
      return update();  // The pools behind this one wait for it.
    }
    if (!pool.session && pool.health.may_connect(now, plan.has_good_pool)) connect(pool);
    if (const auto change = pool.health.next_change(now); change && (!next || change < next)) next = change;
  }
  update_timer_.cancel();
  if (next) update_timer_.once(*next - now, [this] { update(); });
  announce();
}

void PoolClient::connect(Pool& pool) {
  PoolSettings settings = pool.settings;
  settings.address = pool.redirected_to.value_or(settings.address);
  pool.log.info("connecting{}", pool.redirected_to ? " to " + settings.address.text() : "");
  SessionEvents events{.on_job = [this, &pool](Job job) { handle_job(pool, std::move(job)); },
                       .on_no_work = [this, &pool] { handle_no_work(pool); },
                       .on_result = [this, &pool](ShareResult it) { handle_result(pool, std::move(it)); },
                       .on_redirect = [this, &pool](const Redirect& it) { handle_redirect(pool, it); },
                       .on_failure = [this, &pool](const Failure& it) { handle_failure(pool, it); },
                       .has_backup = [this, &pool] { return rank_of(pool) + 1 < pools_.size(); }};
  pool.session = is_polled(settings)
                     ? open_node_session(loop_, settings, settings_.timeout, pool.log, std::move(events))
                     : open_stream_session(loop_, settings, pool.dialects.current(), pool.quirks,
                                           settings_.timeout, pool.log, std::move(events));
}

void PoolClient::drop_job(Pool& pool) {
  pool.job.reset();
  if (&pool == active_) job_.reset();
}

void PoolClient::hang_up(Pool& pool) {
  if (auto blocks = pool.session ? pool.session->unanswered_blocks() : std::vector<Share>{};
      !blocks.empty()) {
    pool.log.warning("a block got no verdict, and is sent again if the node is back in time");
    pool.blocks_to_resend = std::move(blocks);
  } else if (const std::size_t lost = pool.session ? pool.session->unanswered_shares() : 0; lost > 0) {
    pool.log.warning("{} share{} got no answer, and will not be sent again", lost, lost == 1 ? "" : "s");
  }
  drop_job(pool);
  pool.session.reset();
  pool.has_no_work = false;
}

void PoolClient::switch_to(Pool& pool) {
  using Kind = PoolChange::Kind;
  const Pool* const before = std::exchange(active_, &pool);
  issuer_.void_all();
  issue(*pool.job);
  if (std::exchange(pool.is_down, false)) record_change(pool, Kind::up, Level::info, "the pool is back");
  if (before == &pool) return;
  if (rank_of(pool) == 0) return pool.log.info("mining for this pool again");
  record_change(pool, Kind::backup, Level::info, "mining for this pool now, as a backup");
}

void PoolClient::issue(Job job) {
  job.pool = pool_name();
  job_ = issuer_.issue(std::move(job));
}

void PoolClient::handle_job(Pool& pool, Job job) {
  if (pool.job && is_repeat(job, *pool.job)) return;
  const bool was_unusable = pool.health.grade(loop_.now()) == PoolHealth::Grade::unusable;
  if (was_unusable && job.algorithm != pool.job->algorithm) pool.health.forgive();
  pool.dialects.confirm();
  pool.health.on_job(loop_.now());
  pool.has_no_work = false;
  for (const Share& block : std::exchange(pool.blocks_to_resend, {})) {
    if (job.height <= block.job->height.value_or(0) + block.job->grace) pool.session->submit(block);
  }
  pool.job = std::move(job);
  if (job_ && &pool == active_) issue(*pool.job);
  update();
}

// The connection stays, since the pool sends a job as soon as it has one.
void PoolClient::handle_no_work(Pool& pool) {
  if (std::exchange(pool.has_no_work, true)) return;
  pool.dialects.confirm();
  pool.health.on_no_work(loop_.now());
  drop_job(pool);
  record_outage(pool, Level::warning, "the pool has no work for now");
  update();
}

void PoolClient::handle_result(Pool& pool, ShareResult result) {
  if (!pool.is_needed) update_soon();
  if (result.accepted) {
    pool.health.on_accepted();
    return notify(events_.on_result, result);
  }
  if (result.reason.empty()) {
    result.stale = !job_ || job_->generation != result.share.job->generation;
    result.reason = result.stale ? "probably stale; the pool gives no reason" : "the pool gives no reason";
  }
  pool.health.on_rejected(loop_.now(), result.stale);
  const Session* const session = pool.session.get();

  const auto self = lifetime_.watch();
  notify(events_.on_result, result);
  if (self.expired() || rank_of(pool) == pools_.size() || pool.session.get() != session) return;
  if (!pool.health.pays_nothing(loop_.now())) return;
  handle_failure(pool, {fmt::format("the pool has rejected {} shares in a row, the last with \"{}\"",
                                    pool.health.rejections(), result.reason),
                        Failure::Cause::unpaid});
}

void PoolClient::handle_redirect(Pool& pool, const Redirect& redirect) {
  const Endpoint& configured = pool.settings.address;
  const Endpoint current = pool.redirected_to.value_or(configured);
  const Endpoint next{redirect.host.value_or(current.host), redirect.port.value_or(current.port)};
  if (!may_redirect(configured.host, next.host)) {
    return pool.log.warning("ignored a request to reconnect to {}, which is outside this pool's domain",
                            printable(next.text(), limits::quoted_bytes));
  }
  pool.log.info("the pool asks sluice to reconnect to {}", next.text());
  // One redirect soon after another is a failure, so that a pool that does nothing else is left.
  if (std::exchange(pool.redirected_to, next) && !pool.health.has_lasted(loop_.now())) {
    pool.health.on_failure(loop_.now(), redirect.wait);
  } else {
    pool.health.await_job(loop_.now(), redirect.wait);
  }
  hang_up(pool);
  update();
}

void PoolClient::handle_failure(Pool& pool, const Failure& failure) {
  using enum Failure::Cause;
  const Clock::time_point now = loop_.now();
  // A pool that hangs up on every share pays for nothing either.
  if (pool.session->unanswered_shares() > 0) pool.health.on_rejected(now, true);
  hang_up(pool);
  if (failure.cause == wrong_settings) pool.dialects.confirm();
  if ((failure.cause == maybe_wrong_dialect || failure.cause == wrong_dialect) &&
      pool.dialects.try_next(failure.cause == wrong_dialect)) {
    pool.log.info("the pool does not seem to speak that dialect, so sluice tries {}",
                  pool.dialects.current().title);
    pool.log.verbose("{}", failure.reason);
    return update();
  }

  ++failures_;
  pool.redirected_to.reset();
  record_outage(pool, Level::error, failure.reason);
  const bool is_unpaid = failure.cause == unpaid || pool.health.pays_nothing(now);
  const Seconds penalty = is_unpaid ? pool.health.penalize(now, PoolHealth::Grade::penalized) : Seconds(0);
  const Seconds pause = pool.health.on_failure(now, failure.min_pause);
  if (is_unpaid && pools_.size() > 1) {
    pool.log.info("other pools are preferred for {}", format_duration(penalty));
  } else {
    pool.log.info("retry in {}", format_duration(pause));
  }
  update();
}

void PoolClient::record_change(const Pool& pool, PoolChange::Kind kind, Level level,
                               const std::string& text) {
  pool.log.write(level, text);
  const std::string name = pool.settings.address.text();
  changes_.push_back({kind, name, name + ": " + text});
}

void PoolClient::record_outage(Pool& pool, Level level, const std::string& reason) {
  if (std::exchange(pool.is_down, true)) return pool.log.write(level, reason);
  record_change(pool, PoolChange::Kind::down, level, reason);
}

// The job goes first, since the GPUs are waiting for it.
void PoolClient::announce() {
  const auto self = lifetime_.watch();
  if (std::exchange(announced_job_, job_) != job_)
    job_ ? notify(events_.on_job, JobPtr(job_)) : notify(events_.on_idle);
  if (self.expired()) return;
  for (const PoolChange& change : std::exchange(changes_, {})) {
    notify(events_.on_change, change);
    if (self.expired()) return;
  }
}

}  // namespace sluice
