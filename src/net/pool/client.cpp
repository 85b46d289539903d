#include "net/pool/client.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/errors.h"
#include "base/text.h"
#include "net/io/websocket.h"
#include "net/pool/dialect_search.h"
#include "net/pool/node_session.h"
#include "net/pool/stream_session.h"
#include "net/protocols/common/limits.h"
#include "net/protocols/table.h"

namespace sluice {
namespace {

// A pool that hangs up soon after each login is failing too, so a login alone does not clear its record.
constexpr Seconds time_to_prove_healthy{30};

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
  if (kind.framing == Framing::websocket && !has_websockets()) {
    throw UsageError(
        fmt::format("{}: {} needs a WebSocket, and this sluice was built without the library wslay",
                    pool.address.text(), kind.title));
  }
  kind.check(pool);
}

Seconds retry_delay(Seconds first, unsigned failures) {
  constexpr double growth = 1.5;
  constexpr double most_growth = 12;
  constexpr Seconds shortest{0.05};
  constexpr Seconds longest{60};

  first = std::max(first, shortest);
  const double factor = std::min(std::pow(growth, failures - 1.0), most_growth);
  return std::max(first, std::min(first * factor, longest));
}

Seconds penalty_time(Seconds retry_pause, unsigned strikes) {
  constexpr double first_factor = 24;
  constexpr unsigned most_doublings = 5;
  return retry_delay(retry_pause, 1) * first_factor * (1U << std::min(strikes - 1, most_doublings));
}

struct Client::Pool {
  Pool(Loop& loop, const PoolSettings& its, const Log& parent)
      : settings(its), log(parent.named(its.address.text())), retry(loop), dialects(its) {}

  bool is_in_use() const { return session || retry.is_set(); }
  bool has_proved_healthy() const { return working_since && since(*working_since) >= time_to_prove_healthy; }
  bool needs_backup(unsigned retries) const {
    return !working_since && (has_no_work || strikes > 0 || failures >= std::max(retries, 1U));
  }

  PoolSettings settings;
  Log log;
  Timer retry;
  DialectSearch dialects;
  PoolMemory memory;

  std::unique_ptr<Session> session;
  std::optional<Clock::time_point> working_since;  // The session's first job.
  bool has_no_work = false;                        // It has said so.
  bool is_down = false;
  std::optional<Endpoint> redirected_to;  // Until the next failure.

  unsigned failures = 0;  // In a row.
  unsigned refusals = 0;  // Of shares, in a row.
  unsigned strikes = 0;   // Connections that ended for want of payment, since the last accepted share.
  std::optional<std::uint64_t> last_stale_generation;
  Clock::time_point penalty_end;
};

Client::Client(Loop& loop, NetworkSettings settings, Log log, ClientEvents events)
    : loop_(loop), log_(std::move(log)), events_(std::move(events)) {
  reconfigure(std::move(settings));
}

Client::~Client() = default;

void Client::reconfigure(NetworkSettings settings) {
  if (settings.pools.empty()) throw UsageError("no pool is given");
  for (const PoolSettings& pool : settings.pools) check_pool(pool);
  settings_ = std::move(settings);

  std::vector<std::unique_ptr<Pool>> old = std::exchange(pools_, {});
  const Pool* const old_first = old.empty() ? nullptr : old.front().get();
  for (const PoolSettings& wanted : settings_.pools) {
    const auto kept = std::ranges::find_if(old, [&](const auto& it) { return it && it->settings == wanted; });
    pools_.push_back(kept != old.end() ? std::move(*kept) : std::make_unique<Pool>(loop_, wanted, log_));
  }
  for (const auto& dropped : old) {
    if (dropped) hang_up(*dropped);
  }
  if (job_) {
    dismiss_pools_behind(*active_);
  } else {
    active_ = pools_.front().get();
  }
  // Whoever puts a pool first wants it tried now.
  if (Pool& first = *pools_.front(); !first.session && &first != old_first) first.retry.cancel();
  bring_in_pools();
}

void Client::restart() {
  for (const auto& pool : pools_) {
    if (!pool->session) continue;
    hang_up(*pool);
    connect(*pool);
  }
}

bool Client::submit(const Share& share) {
  return job_ && issuer_.is_live(*share.job) && active_->session->submit(share);
}

std::string Client::pool_name() const {
  return active_->settings.address.text();
}

void Client::report_rate(double hashes_per_second) {
  if (job_) active_->session->report_rate(hashes_per_second);
}

ConnectionStatus Client::status() const {
  ConnectionStatus status{.pool = pool_name(), .failures = failures_, .rank = rank_of(*active_)};
  if (active_->working_since) {
    status.peer = active_->session->peer();
    status.uptime = since(*active_->working_since);
  }
  return status;
}

std::size_t Client::rank_of(const Pool& pool) const {
  const auto place = std::ranges::find_if(pools_, [&](const auto& it) { return it.get() == &pool; });
  return static_cast<std::size_t>(place - pools_.begin());
}

bool Client::has_alternative_to(const Pool& pool) const {
  return std::ranges::any_of(pools_, [&](const auto& it) {
    return it.get() != &pool && (it->working_since || (it->is_in_use() && !it->is_down));
  });
}

void Client::bring_in_pools() {
  for (const auto& pool : pools_) {
    if (!pool->is_in_use()) {
      if (pool != pools_.front()) pool->log.info("trying this backup pool");
      connect(*pool);
    }
    if (!pool->needs_backup(settings_.retries)) return;
  }
}

void Client::connect(Pool& pool) {
  PoolSettings settings = pool.settings;
  settings.address = pool.redirected_to.value_or(settings.address);
  pool.log.info("connecting{}", pool.redirected_to ? " to " + settings.address.text() : "");
  SessionEvents events{.on_job = [this, &pool](Job job) { take_job(pool, std::move(job)); },
                       .on_no_work = [this, &pool] { take_no_work(pool); },
                       .on_result = [this, &pool](ShareResult it) { take_result(pool, std::move(it)); },
                       .on_redirect = [this, &pool](const Redirect& it) { take_redirect(pool, it); },
                       .on_failure = [this, &pool](const Failure& it) { take_failure(pool, it); },
                       .has_backup = [this, &pool] { return rank_of(pool) + 1 < pools_.size(); }};
  pool.session = is_polled(settings)
                     ? open_node_session(loop_, settings, settings_.timeout, pool.log, std::move(events))
                     : open_stream_session(loop_, settings, pool.dialects.current(), pool.memory,
                                           settings_.timeout, pool.log, std::move(events));
}

// A pool in penalty waits only while there is another to mine for.
void Client::retry(Pool& pool, Seconds delay) {
  pool.retry.once(delay, [this, &pool] {
    if (Clock::now() >= pool.penalty_end || !has_alternative_to(pool)) return connect(pool);
    retry(pool, retry_delay(settings_.retry_pause, 1));
  });
}

void Client::stop_work(Pool& pool) {
  if (pool.has_proved_healthy()) pool.failures = 0;
  if (!std::exchange(pool.working_since, std::nullopt)) return;
  issuer_.void_all();
  job_.reset();
}

void Client::hang_up(Pool& pool) {
  if (const std::size_t lost = pool.session ? pool.session->unanswered_shares() : 0; lost > 0) {
    pool.log.warning("{} share{} got no answer, and will not be sent again", lost, lost == 1 ? "" : "s");
  }
  stop_work(pool);
  pool.session.reset();
  pool.retry.cancel();
  pool.has_no_work = false;
}

void Client::dismiss_pools_behind(const Pool& pool) {
  for (std::size_t rank = rank_of(pool) + 1; rank < pools_.size(); ++rank) {
    hang_up(*pools_[rank]);
    pools_[rank]->failures = 0;
    pools_[rank]->redirected_to.reset();
  }
}

void Client::switch_to(Pool& pool) {
  using Kind = PoolChange::Kind;
  dismiss_pools_behind(pool);
  pool.dialects.confirm();
  pool.working_since = Clock::now();
  pool.has_no_work = false;
  if (std::exchange(pool.is_down, false)) note_change(pool, Kind::up, Level::info, "the pool is back");
  const Pool* const before = std::exchange(active_, &pool);
  if (before == &pool) return;
  if (rank_of(pool) == 0) return pool.log.info("mining for this pool again");
  note_change(pool, Kind::backup, Level::info, "mining for this pool now, as a backup");
}

void Client::take_job(Pool& pool, Job job) {
  const JobPtr before = job_;
  if (!pool.working_since) switch_to(pool);
  if (job_ && is_repeat(job, *job_)) return;
  job.pool = pool_name();
  job_ = issuer_.issue(std::move(job));
  announce(before);
}

// The connection stays, since the pool sends a job as soon as it has one.
void Client::take_no_work(Pool& pool) {
  if (std::exchange(pool.has_no_work, true)) return;
  const JobPtr before = job_;
  pool.dialects.confirm();
  stop_work(pool);
  note_outage(pool, Level::warning, "the pool has no work for now");
  bring_in_pools();
  announce(before);
}

void Client::take_result(Pool& pool, ShareResult result) {
  if (result.accepted) {
    pool.failures = pool.refusals = pool.strikes = 0;
    return notify(events_.on_result, result);
  }
  const std::uint64_t generation = result.share.job->generation;
  if (result.reason.empty()) {
    result.stale = !job_ || job_->generation != generation;
    result.reason = result.stale ? "most likely stale; no reason is given" : "no reason is given";
  }
  // A new job makes all shares on their way stale, however many they are.
  if (!result.stale || std::exchange(pool.last_stale_generation, generation) != generation) ++pool.refusals;
  const bool leaves = pool.refusals >= most_refusals;
  const Session* const session = pool.session.get();

  const auto self = lifetime_.watch();
  notify(events_.on_result, result);
  if (!leaves || self.expired() || rank_of(pool) == pools_.size() || pool.session.get() != session) return;
  take_failure(pool, {fmt::format("the pool has refused {} shares in a row, the last with \"{}\"",
                                  std::exchange(pool.refusals, 0), result.reason),
                      Failure::Cause::unpaid});
}

void Client::take_redirect(Pool& pool, const Redirect& redirect) {
  const Endpoint& configured = pool.settings.address;
  const Endpoint current = pool.redirected_to.value_or(configured);
  const Endpoint next{redirect.host.value_or(current.host), redirect.port.value_or(current.port)};
  if (!may_redirect(configured.host, next.host)) {
    return pool.log.warning(
        "ignored a request to reconnect to {}, which is neither this host nor a sibling of it",
        printable(next.text(), limits::quoted_bytes));
  }
  pool.log.info("the pool asks for a new connection, to {}", next.text());
  // One redirect upon another is a failure, so that a pool that does nothing else is backed off from and
  // left.
  const bool is_loop = pool.redirected_to && !pool.has_proved_healthy();
  const JobPtr before = job_;
  pool.redirected_to = next;
  hang_up(pool);
  retry(pool,
        std::max(redirect.wait, is_loop ? retry_delay(settings_.retry_pause, ++pool.failures) : Seconds(0)));
  bring_in_pools();
  announce(before);
}

void Client::take_failure(Pool& pool, const Failure& failure) {
  using enum Failure::Cause;
  const JobPtr before = job_;
  hang_up(pool);
  if (failure.cause == wrong_settings) pool.dialects.confirm();
  if ((failure.cause == doubtful_dialect || failure.cause == wrong_dialect) &&
      pool.dialects.move_on(failure.cause == wrong_dialect)) {
    pool.log.info("that was not its dialect, so {} is next", pool.dialects.current().title);
    pool.log.verbose("{}", failure.reason);
    return retry(pool, Seconds(0));
  }

  ++failures_;
  ++pool.failures;
  pool.redirected_to.reset();
  note_outage(pool, Level::error, failure.reason);
  if (failure.cause == unpaid) {
    const Seconds penalty = penalty_time(settings_.retry_pause, ++pool.strikes);
    pool.penalty_end = after(penalty);
    if (pools_.size() > 1) pool.log.info("other pools come first for {}", format_duration(penalty));
  }
  const Seconds delay = retry_delay(settings_.retry_pause, std::max(pool.failures, pool.strikes));
  if (failure.cause != unpaid || pools_.size() == 1) pool.log.info("retry in {}", format_duration(delay));
  retry(pool, delay);
  bring_in_pools();
  announce(before);
}

void Client::note_change(const Pool& pool, PoolChange::Kind kind, Level level, const std::string& text) {
  pool.log.write(level, text);
  const std::string name = pool.settings.address.text();
  changes_.push_back({kind, name, name + ": " + text});
}

void Client::note_outage(Pool& pool, Level level, const std::string& reason) {
  if (std::exchange(pool.is_down, true)) return pool.log.write(level, reason);
  note_change(pool, PoolChange::Kind::down, level, reason);
}

void Client::announce(const JobPtr& before) {
  const auto self = lifetime_.watch();
  const JobPtr now = job_;
  for (const PoolChange& change : std::exchange(changes_, {})) {
    notify(events_.on_change, change);
    if (self.expired()) return;
  }
  if (now == before || now != job_) return;
  if (now) return notify(events_.on_job, now);
  notify(events_.on_idle);
}

}  // namespace sluice
