#include <algorithm>
#include <chrono>
#include <map>
#include <utility>

#include "base/text.h"
#include "net/io/layer.h"
#include "net/io/socket.h"
#include "net/pool/password_mask.h"
#include "net/pool/session.h"
#include "net/protocols/common/fields.h"
#include "net/protocols/common/limits.h"

namespace sluice {
namespace {

using Cause = Failure::Cause;

// A token bucket, which lets bursts through and stops a flood.
class RateLimiter {
 public:
  void spend() {
    const double earned = since(std::exchange(last_, Clock::now())).count() * limits::messages_per_second;
    left_ = std::min(left_ + earned, limits::message_burst) - 1;
    if (left_ < 0) {
      throw ProtocolError(
          fmt::format("the pool sends more than {} lines a second", limits::messages_per_second));
    }
  }

 private:
  double left_ = limits::message_burst;
  Clock::time_point last_ = Clock::now();
};

// A broken line is described and never shown, since a password in it could not be found for sure.
Json parse_message(std::string_view line) {
  if (line.starts_with("HTTP/")) {
    throw ProtocolError("this is a web server, not a pool's mining port. For a coin's node, add --daemon");
  }
  try {
    return Json::parse(line);
  } catch (const JsonError& error) {
    throw ProtocolError(fmt::format("the pool sent broken JSON: {}, at byte {} of {}", error.what(),
                                    error.offset(), line.size()));
  }
}

// A login that names a rig gets no name appended, so the rig's goes only where the dialect has a field.
std::optional<std::string> rig_left_out_of_login(const PoolSettings& pool) {
  std::optional<std::string> rig = rig_name(pool);
  if (!rig || login_with_rig(pool) != pool.user) return std::nullopt;
  for (const char mark : {'.', '/'}) {
    if ((pool.user + '/').find(fmt::format("{}{}/", mark, *rig)) != std::string::npos) return std::nullopt;
  }
  return rig;
}

// A stream of whole messages: over TCP, through the pool's proxy and with its TLS if it has them. Each step
// may take `timeout`.
std::unique_ptr<Stream> open_stream(Loop& loop, const PoolSettings& pool, const DialectKind& kind,
                                    Seconds timeout, StreamEvents events) {
  const Dialer plain = [&](StreamEvents its) {
    return pool.socks5 ? connect_socks5(loop, *pool.socks5, pool.address, timeout, std::move(its))
                       : connect_tcp(loop, pool.address, timeout, std::move(its));
  };
  const Dialer bytes = [&](StreamEvents its) {
    const std::optional<TlsTrust> trust = trust_of(pool);
    return trust ? connect_tls(loop, pool.address.host, *trust, timeout, plain, std::move(its))
                 : plain(std::move(its));
  };
  if (!kind.websocket_path) return frame_lines(loop, timeout, bytes, std::move(events));
  return frame_websocket(loop, pool.address, kind.websocket_path(pool), timeout, bytes, std::move(events));
}

class StreamSession final : public Session {
 public:
  StreamSession(Loop& loop, const PoolSettings& pool, const DialectKind& kind, PoolQuirks& quirks,
                Seconds timeout, Log log, SessionEvents events)
      : loop_(loop),
        pool_(pool),
        kind_(kind),
        dialect_(kind.make(pool, quirks)),
        timeout_(timeout),
        log_(std::move(log)),
        events_(std::move(events)),
        first_job_deadline_(loop),
        share_deadline_(loop),
        silence_deadline_(loop),
        keepalive_timer_(loop),
        poll_timer_(loop),
        stream_(open_stream(loop, pool, kind, timeout,
                            {.on_open = [this] { log_in(); },
                             .on_data = [this](std::string_view message) { receive(message); },
                             .on_closed = [this](const std::string& reason) { handle_close(reason); }})) {}

  bool submit(const Share& share) override {
    if (unanswered_.size() >= limits::unanswered_shares) {
      if (!std::exchange(warned_of_backlog_, true)) {
        log_.warning("the pool has not answered {} shares, so further ones are dropped", unanswered_.size());
      }
      return false;
    }
    const Submission submission = dialect_->submission(share);
    unanswered_[submission.request_id] = {share, loop_.now()};
    watch_oldest_share();
    send(submission.message);
    return true;
  }

  std::size_t unanswered_shares() const override { return unanswered_.size(); }

  std::vector<Share> unanswered_blocks() const override {
    std::vector<Share> blocks;
    if (!kind_.is_for_nodes) return blocks;
    for (const auto& [request_id, sent] : unanswered_) blocks.push_back(sent.share);
    return blocks;
  }

  PeerInfo peer() const override { return stream_->peer(); }

  void report_hashrate(double hashes_per_second) override {
    if (const auto request =
            pool_.submit_hashrate ? dialect_->hashrate_report(hashes_per_second) : std::nullopt)
      send(*request);
  }

 private:
  enum class Stage { connecting, logging_in, logged_in, working };

  struct SentShare {
    Share share;
    Clock::time_point time;
  };

  void log_in() {
    stage_ = Stage::logging_in;
    if (const PeerInfo it = peer(); it.tls_version) {
      log_.info("{}, certificate {}{}", *it.tls_version, it.fingerprint.value_or(""),
                pool_.tls.pin || pool_.tls.verify ? "" : ", which is not checked; --tls-fingerprint pins it");
    }
    first_job_deadline_.once(timeout_, [this] { fail_unanswered_login(timed_out("no answer", timeout_)); });
    if (const Json greeting = dialect_->greeting(); !greeting.is_null()) send(greeting);
  }

  void send(const Json& message) {
    const std::string text = message.text();
    log_.verbose("> {}", (stage_ == Stage::logging_in ? mask_login : mask_password)(text, pool_.password));
    if (unsent_rig_ && text.find(Json(*unsent_rig_).text()) != std::string::npos) unsent_rig_.reset();
    stream_->write(text);
    postpone_keepalive();
  }

  void receive(std::string_view text) {
    last_heard_ = loop_.now();
    expect(silence_deadline_, "the pool has sent nothing", kind_.idle_timeout);
    awaits_keepalive_reply_ = false;
    Reaction reaction;
    try {
      if (!trim(text).empty()) {
        const Json message = parse_message(text);
        log_.verbose("< {}", mask_password(message.text(), pool_.password));
        reaction = dialect_->receive(message);
      }
      if (!reaction.verdict || unanswered_.empty()) rate_limiter_.spend();
    } catch (const AlgorithmError& error) {
      return notify(events_.on_failure,
                    Failure{"cannot mine for this pool: " + quote(error.what()), Cause::wrong_settings});
    } catch (const BanError& error) {
      const Seconds left = error.end - std::chrono::system_clock::now().time_since_epoch();
      return notify(events_.on_failure,
                    Failure{quote(error.what()), Cause::other, std::min(left, Seconds(limits::ban_seconds))});
    } catch (const LoginError& error) {
      return fail(quote(error.what()) + ". Check the wallet (-u), and the password if the pool has one",
                  Cause::wrong_settings);
    } catch (const DialectError& error) {
      return fail(fmt::format("{}. {}", quote(error.what()), other_coin_hint()), Cause::wrong_dialect);
    } catch (const ProtocolError& error) {
      return fail(quote(error.what()), stage_ == Stage::working ? Cause::other : Cause::maybe_wrong_dialect);
    }
    react(std::move(reaction));
  }

  void react(Reaction reaction) {
    const auto self = lifetime_.watch();
    for (const Json& message : reaction.to_send) send(message);
    if (reaction.poll_in) poll_timer_.once(*reaction.poll_in, [this] { react(dialect_->poll()); });
    if (reaction.pool_message) log_.warning("the pool says \"{}\"", quote(*reaction.pool_message));
    if (reaction.warning) log_.warning("{}", quote(*reaction.warning));
    if (reaction.redirect) return notify(events_.on_redirect, *reaction.redirect);
    if (reaction.logged_in) handle_login();
    if (reaction.is_stalled) reaction.no_work = events_.has_backup();
    if (reaction.verdict) handle_verdict(*reaction.verdict);
    if (self.expired() || (!reaction.job && !reaction.no_work)) return;
    stage_ = Stage::working;
    first_job_deadline_.cancel();
    if (reaction.job) return notify(events_.on_job, std::move(*reaction.job));
    notify(events_.on_no_work);
  }

  void handle_login() {
    stage_ = Stage::logged_in;
    log_.info("logged in, with the {} dialect", kind_.title);
    if (const auto rig = std::exchange(unsent_rig_, std::nullopt)) {
      log_.warning(
          "the worker name {} is not sent, because the login has a . or a /. To use it, put it into -u",
          *rig);
    }
    first_job_deadline_.once(timeout_, [this] {
      fail(timed_out("no job followed the login", timeout_), Cause::maybe_wrong_dialect);
    });
    postpone_keepalive();
  }

  void handle_verdict(const Verdict& verdict) {
    const auto entry = verdict.request_id ? unanswered_.find(*verdict.request_id) : unanswered_.begin();
    if (entry == unanswered_.end()) return;  // It has been given up.
    newest_answered_ = std::max(newest_answered_, entry->first);
    const SentShare sent = std::move(unanswered_.extract(entry).mapped());
    watch_oldest_share();
    const auto self = lifetime_.watch();
    notify(events_.on_result, ShareResult{sent.share, verdict.accepted, verdict.stale, quote(verdict.reason),
                                          loop_.now() - sent.time});
    if (verdict.ends_session && !self.expired())
      fail(fmt::format("the pool says \"{}\"", quote(verdict.reason)));
  }

  void watch_oldest_share() {
    if (unanswered_.empty()) return share_deadline_.cancel();
    share_deadline_.once(unanswered_.begin()->second.time + timeout_ - loop_.now(),
                         [this] { give_up_share(); });
  }

  void give_up_share() {
    const auto& [request_id, sent] = *unanswered_.begin();
    if (request_id > newest_answered_) {
      // A connection that has answered before, and has since fallen silent altogether, is merely dead.
      const bool is_dead = newest_answered_ > 0 && last_heard_ < after(timeout_ / 2, sent.time);
      return fail(timed_out("no answer to a share", timeout_), is_dead ? Cause::other : Cause::unpaid);
    }
    // A busy pool may skip a share. It is alive, since it has answered a later one.
    log_.warning("a share got no answer, and will not be sent again");
    unanswered_.erase(unanswered_.begin());
    watch_oldest_share();
  }

  void postpone_keepalive() {
    if (stage_ < Stage::logged_in || pool_.keepalive <= Seconds(0)) return;
    keepalive_timer_.once(pool_.keepalive, [this] { keep_alive(); });
  }

  void keep_alive() {
    const std::optional<Json> request = dialect_->keepalive();
    if (!request) return;
    send(*request);
    if (kind_.answers_keepalive && !std::exchange(awaits_keepalive_reply_, true)) {
      expect(silence_deadline_, "no answer to a keepalive", timeout_);
    }
  }

  static std::string timed_out(std::string_view problem, Seconds allowed) {
    return fmt::format("{} (timed out after {})", problem, format_duration(allowed));
  }

  void expect(Timer& deadline, const char* problem, Seconds allowed) {
    deadline.once(allowed, [this, problem, allowed] { fail(timed_out(problem, allowed)); });
  }

  void handle_close(const std::string& reason) {
    if (stage_ == Stage::logging_in && reason == hung_up) return fail_unanswered_login(reason);
    fail(reason);
  }

  // Pools that do not understand a first message often say nothing at all.
  void fail_unanswered_login(const std::string& reason) {
    if (last_heard_) return fail(reason + ". Check the wallet (-u)", Cause::maybe_wrong_dialect);
    fail(fmt::format("{}. {}{}", reason, pool_.tls.is_on() ? "" : "If this is a TLS port, add --tls. ",
                     other_coin_hint()),
         Cause::maybe_wrong_dialect);
  }

  std::string other_coin_hint() const {
    return pool_.algorithm
               ? fmt::format("The {} dialect was tried. Is this port for {}?", kind_.title,
                             pool_.algorithm->name)
               : fmt::format(
                     "No coin is named, so the {} dialect was tried. Name the pool's with --coin or -a",
                     kind_.title);
  }

  void fail(const std::string& reason, Cause cause = Cause::other) {
    const char* const stage = stage_ == Stage::connecting   ? "cannot connect: "
                              : stage_ == Stage::logging_in ? "login failed: "
                                                            : "connection lost: ";
    if (cause == Cause::maybe_wrong_dialect && dialect_->is_confirmed()) cause = Cause::wrong_settings;
    notify(events_.on_failure, Failure{stage + reason, cause});
  }

  // Makes a pool's words fit for the log. Masking comes first, as a cut could leave half a password.
  std::string quote(const std::string& words) const {
    return printable(mask_password(words, pool_.password), limits::quoted_bytes);
  }

  Loop& loop_;
  PoolSettings pool_;
  const DialectKind& kind_;
  std::unique_ptr<Dialect> dialect_;
  Seconds timeout_;
  Log log_;
  SessionEvents events_;

  Stage stage_ = Stage::connecting;
  std::optional<std::string> unsent_rig_ = rig_left_out_of_login(pool_);
  RateLimiter rate_limiter_;
  std::optional<Clock::time_point> last_heard_;
  std::map<RequestId, SentShare> unanswered_;  // The oldest first.
  RequestId newest_answered_ = 0;
  bool warned_of_backlog_ = false;
  bool awaits_keepalive_reply_ = false;

  Timer first_job_deadline_;
  Timer share_deadline_;
  Timer silence_deadline_;
  Timer keepalive_timer_;
  Timer poll_timer_;
  std::unique_ptr<Stream> stream_;
  Lifetime lifetime_;
};

}  // namespace

std::optional<TlsTrust> trust_of(const PoolSettings& pool) {
  if (!pool.tls.is_on()) return std::nullopt;
  return TlsTrust{pool.tls.pin, pool.tls.needs_trust()};
}

std::unique_ptr<Session> open_stream_session(Loop& loop, const PoolSettings& pool, const DialectKind& kind,
                                             PoolQuirks& quirks, Seconds timeout, Log log,
                                             SessionEvents events) {
  return std::make_unique<StreamSession>(loop, pool, kind, quirks, timeout, std::move(log),
                                         std::move(events));
}

}  // namespace sluice
