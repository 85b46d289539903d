#include "net/pool/client.h"

#include <algorithm>
#include <cmath>

#include "base/errors.h"
#include "base/text.h"
#include "net/io/limits.h"
#include "net/pool/node_session.h"
#include "net/pool/stream_session.h"
#include "net/protocols/common/dialect.h"
#include "net/protocols/common/node_dialect.h"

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
  if (pool.daemon) {
    node_kind_for(pool);
  } else {
    dialect_for(pool).check(pool);
  }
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

struct Client::Pool {
  std::size_t rank;
  Log log;
  Timer retry;
  std::unique_ptr<Session> session;
  std::optional<Clock::time_point> working_since;  // The session's first job.
  unsigned failures = 0;                           // In a row.
  std::optional<Endpoint> redirected_to;           // Until the next failure.
  std::size_t dialect = 0;                         // Among those that it may speak.
  std::size_t dialects_refused = 0;                // Since the last pause.

  bool is_in_use() const { return session || retry.is_set(); }
};

Client::Client(Loop& loop, NetworkSettings settings, Log log, ClientEvents events)
    : loop_(loop), log_(std::move(log)), events_(std::move(events)) {
  reconfigure(std::move(settings));
}

void Client::reconfigure(NetworkSettings settings) {
  if (settings.pools.empty()) throw UsageError("no pool is given");
  for (const PoolSettings& pool : settings.pools) check_pool(pool);
  for (const auto& pool : pools_) hang_up(*pool);
  pools_.clear();
  active_ = 0;
  settings_ = std::move(settings);
  for (const PoolSettings& pool : settings_.pools) {
    pools_.emplace_back(new Pool{pools_.size(), log_.named(pool.address.text()), Timer(loop_)});
  }
  connect(*pools_.front());
}

Client::~Client() = default;

bool Client::submit(const Share& share) {
  return job_ && issuer_.is_live(*share.job) && pools_[active_]->session->submit(share);
}

std::string Client::pool_name() const {
  return settings_.pools[active_].address.text();
}

void Client::report_rate(double hashes_per_second) {
  if (job_) pools_[active_]->session->report_rate(hashes_per_second);
}

ConnectionStatus Client::status() const {
  const Pool& pool = *pools_[active_];
  if (!pool.working_since) return {.pool = pool_name(), .failures = failures_};
  return {pool_name(), pool.session->peer(), since(*pool.working_since), failures_};
}

void Client::connect(Pool& pool) {
  PoolSettings settings = settings_.pools[pool.rank];
  settings.address = pool.redirected_to.value_or(settings.address);
  if (!settings.daemon) settings.dialect = dialects_for(settings)[pool.dialect]->key;
  pool.log.info("connecting{}", pool.redirected_to ? " to " + settings.address.text() : "");
  const auto open_session = settings.daemon ? open_node_session : open_stream_session;
  pool.session =
      open_session(loop_, settings, settings_.timeout, pool.log,
                   {.on_job = [this, &pool](Job job) { take_job(pool, std::move(job)); },
                    .on_result = [this, &pool](const ShareResult& it) { take_result(pool, it); },
                    .on_redirect = [this, &pool](const Redirect& it) { take_redirect(pool, it); },
                    .on_failure = [this, &pool](const std::string& it) { take_failure(pool, it); }});
}

void Client::hang_up(Pool& pool) {
  if (const std::size_t lost = pool.session ? pool.session->unanswered_shares() : 0; lost > 0) {
    pool.log.warning("{} share{} got no answer, and will not be sent again", lost, lost == 1 ? "" : "s");
  }
  pool.session.reset();
  pool.working_since.reset();
  pool.retry.cancel();
  if (pool.rank == active_) {
    issuer_.void_all();
    job_.reset();
  }
}

void Client::switch_to(Pool& pool) {
  if (pool.rank != active_) pool.log.info("mining for this pool {}", pool.rank < active_ ? "again" : "now");
  for (std::size_t rank = pool.rank + 1; rank < pools_.size(); ++rank) {
    hang_up(*pools_[rank]);
    pools_[rank]->failures = 0;
    pools_[rank]->redirected_to.reset();
  }
  active_ = pool.rank;
  pool.working_since = Clock::now();
  pool.dialects_refused = 0;
}

// Pools behind the active one are disconnected, so a job is from that one or from a better one.
void Client::take_job(Pool& pool, Job job) {
  if (!pool.working_since) switch_to(pool);
  if (job_ && is_repeat(job, *job_)) return;
  job_ = issuer_.issue(std::move(job));
  notify(events_.on_job, job_);
}

void Client::take_result(Pool& pool, const ShareResult& result) {
  if (result.accepted) pool.failures = 0;
  notify(events_.on_result, result);
}

void Client::take_redirect(Pool& pool, const Redirect& redirect) {
  const Endpoint& configured = settings_.pools[pool.rank].address;
  const Endpoint current = pool.redirected_to.value_or(configured);
  const Endpoint next{redirect.host.value_or(current.host), redirect.port.value_or(current.port)};
  if (!may_redirect(configured.host, next.host)) {
    return pool.log.warning(
        "ignored a request to reconnect to {}, which is neither this host nor a sibling of it",
        printable(next.text(), limits::quoted_bytes));
  }
  pool.log.info("the pool asks for a new connection, to {}", next.text());
  pool.redirected_to = next;
  reconnect(pool, redirect.wait);
}

void Client::take_failure(Pool& pool, const std::string& reason) {
  // A pool cannot be asked for its dialect, so each gets a connection of its own.
  const std::size_t dialects =
      pool.session->is_logging_in() ? dialects_for(settings_.pools[pool.rank]).size() : 0;
  if (dialects > 0) pool.dialect = (pool.dialect + 1) % dialects;
  if (++pool.dialects_refused < dialects) {
    pool.log.info("{}. Another dialect is next", reason);
    hang_up(pool);
    return pool.retry.once(Seconds{0}, [this, &pool] { connect(pool); });
  }
  pool.dialects_refused = 0;
  pool.log.error("{}", reason);
  ++failures_;
  pool.redirected_to.reset();
  reconnect(pool, std::nullopt);
}

// A redirect counts as a failure, so that a pool that does nothing else is backed off from and left.
void Client::reconnect(Pool& pool, std::optional<Seconds> asked_wait) {
  const bool was_working = pool.working_since.has_value();
  if (was_working && since(*pool.working_since) >= time_to_prove_healthy) pool.failures = 0;
  hang_up(pool);

  Seconds delay = retry_delay(settings_.retry_pause, ++pool.failures);
  if (asked_wait) delay = pool.failures == 1 ? *asked_wait : std::max(delay, *asked_wait);
  pool.log.info("retry in {}", format_duration(delay));
  pool.retry.once(delay, [this, &pool] { connect(pool); });

  Pool* const backup = pool.rank + 1 < pools_.size() ? pools_[pool.rank + 1].get() : nullptr;
  if (backup != nullptr && !backup->is_in_use() && pool.failures >= settings_.retries) {
    backup->log.info("trying this backup pool");
    connect(*backup);
  }
  if (was_working) notify(events_.on_idle);
}

}  // namespace sluice
