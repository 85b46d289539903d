#include "net/pool/stream_session.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "net/io/dial.h"
#include "net/io/limits.h"
#include "net/io/lines.h"
#include "net/pool/password_mask.h"
#include "net/protocols/common/dialect.h"

namespace sluice {
namespace {

// A token bucket, which lets bursts through and stops a flood.
class LineBudget {
 public:
  void spend() {
    const double earned = since(std::exchange(last_, Clock::now())).count() * limits::lines_per_second;
    left_ = std::min(left_ + earned, limits::line_burst) - 1;
    if (left_ < 0) {
      throw ProtocolError(
          fmt::format("the pool sends more than {} lines a second", limits::lines_per_second));
    }
  }

 private:
  double left_ = limits::line_burst;
  Clock::time_point last_ = Clock::now();
};

// A broken line is described and never shown, since a password in it could not be found for sure.
Json parse_message(std::string_view line) {
  if (line.starts_with("HTTP/")) throw ProtocolError("this is a web server, not a pool's mining port");
  try {
    Json message = Json::parse(line);
    if (!message.is_object()) throw ProtocolError("the pool sent a line that is not a JSON object");
    return message;
  } catch (const JsonError& error) {
    throw ProtocolError(fmt::format("the pool sent broken JSON: {}, at byte {} of {}", error.what(),
                                    error.offset(), line.size()));
  }
}

class StreamSession final : public Session {
 public:
  StreamSession(Loop& loop, const PoolSettings& pool, Seconds timeout, Log log, SessionEvents events)
      : pool_(pool),
        kind_(dialect_for(pool)),
        dialect_(kind_.make(pool)),
        timeout_(timeout),
        log_(std::move(log)),
        events_(std::move(events)),
        first_job_deadline_(loop),
        line_deadline_(loop),
        share_deadline_(loop),
        silence_deadline_(loop),
        keepalive_timer_(loop),
        stream_(dial(loop, pool, timeout,
                     {.on_open = [this] { log_in(); },
                      .on_data = [this](std::string_view bytes) { receive(bytes); },
                      .on_closed = [this](const std::string& reason) { fail(reason); }})) {}

  bool submit(const Share& share) override {
    if (unanswered_.size() >= limits::unanswered_shares) {
      if (!std::exchange(warned_of_backlog_, true)) {
        log_.warning("{} shares await an answer, so further ones are dropped", unanswered_.size());
      }
      return false;
    }
    const Json request = dialect_->submission(share);
    unanswered_[request["id"].unsigned_integer().value()] = {share, Clock::now()};
    watch_oldest_share();
    send(request);
    return true;
  }

  std::size_t unanswered_shares() const override { return unanswered_.size(); }
  PeerInfo peer() const override { return stream_->peer(); }
  bool is_logging_in() const override { return stage_ == Stage::logging_in; }

  void report_rate(double hashes_per_second) override {
    if (const auto request = pool_.submit_hashrate ? dialect_->rate_report(hashes_per_second) : std::nullopt)
      send(*request);
  }

 private:
  enum class Stage { connecting, logging_in, logged_in };

  struct SentShare {
    Share share;
    Clock::time_point time;
  };

  void log_in() {
    stage_ = Stage::logging_in;
    if (const PeerInfo it = peer(); it.tls_version) {
      log_.info("{}, certificate {}{}", *it.tls_version, *it.fingerprint,
                pool_.tls.pin || pool_.tls.verify ? "" : ", which is not checked; --tls-fingerprint pins it");
    }
    expect(first_job_deadline_, "no answer", timeout_);
    send(dialect_->greeting());
  }

  void send(const Json& message) {
    const std::string line = message.text();
    log_.verbose("> {}", mask_password(line, pool_.password));
    stream_->write(line + '\n');
    postpone_keepalive();
  }

  void receive(std::string_view bytes) {
    const auto self = lifetime_.watch();
    expect(silence_deadline_, "not a word from the pool", kind_.longest_silence);
    awaits_sign_of_life_ = false;
    try {
      while (const auto line = lines_.next(bytes)) {
        line_deadline_.cancel();
        receive_line(*line);
        if (self.expired()) return;
      }
    } catch (const AlgorithmError& error) {
      return notify(events_.on_failure, "cannot mine for this pool: " + quote(error.what()));
    } catch (const ProtocolError& error) {
      return fail(quote(error.what()));
    }
    // Further bytes do not put this off, so a line cannot trickle in for ever.
    if (lines_.in_mid_line() && !line_deadline_.is_set()) {
      expect(line_deadline_, "a line was left unfinished", timeout_);
    }
  }

  void receive_line(std::string_view line) {
    if (trim(line).empty()) return budget_.spend();
    const Json message = parse_message(line);
    log_.verbose("< {}", mask_password(message.text(), pool_.password));

    const auto id = message["method"].is_null() ? message["id"].unsigned_integer() : std::nullopt;
    if (id && unanswered_.contains(*id) && dialect_->is_verdict(message))
      return settle_share(*id, dialect_->verdict(message));
    budget_.spend();
    react(dialect_->receive(message));
  }

  void settle_share(std::uint64_t id, const Verdict& verdict) {
    const SentShare sent = std::move(unanswered_.extract(id).mapped());
    newest_answered_ = std::max(newest_answered_, id);
    watch_oldest_share();
    const auto self = lifetime_.watch();
    notify(events_.on_result,
           ShareResult{sent.share, verdict.accepted, quote(verdict.reason), since(sent.time)});
    if (verdict.ends_session && !self.expired())
      fail(fmt::format("the pool says \"{}\"", quote(verdict.reason)));
  }

  void react(Reaction reaction) {
    for (const Json& message : reaction.to_send) send(message);
    if (reaction.notice) log_.warning("the pool says \"{}\"", quote(*reaction.notice));
    if (reaction.complaint) log_.warning("{}", quote(*reaction.complaint));
    if (reaction.redirect) return notify(events_.on_redirect, *reaction.redirect);
    if (reaction.logged_in) {
      stage_ = Stage::logged_in;
      log_.info("logged in, with the {} dialect", kind_.title);
      expect(first_job_deadline_, "no job followed the login", timeout_);
      postpone_keepalive();
    }
    if (reaction.job) {
      first_job_deadline_.cancel();
      notify(events_.on_job, std::move(*reaction.job));
    }
  }

  void watch_oldest_share() {
    if (unanswered_.empty()) return share_deadline_.cancel();
    const auto& [id, sent] = *unanswered_.begin();
    if (id > newest_answered_)
      return expect(share_deadline_, "no answer to a share", timeout_, since(sent.time));
    // A busy pool may skip a share. It is alive, since it has answered a later one.
    share_deadline_.once(timeout_ - since(sent.time), [this] {
      log_.warning("a share got no answer, and will not be sent again");
      unanswered_.erase(unanswered_.begin());
      watch_oldest_share();
    });
  }

  void postpone_keepalive() {
    if (stage_ != Stage::logged_in || pool_.keepalive <= Seconds(0)) return;
    keepalive_timer_.once(pool_.keepalive, [this] { keep_alive(); });
  }

  void keep_alive() {
    const std::optional<Json> request = dialect_->keepalive();
    if (!request) return postpone_keepalive();
    send(*request);
    if (kind_.answers_keepalive && !std::exchange(awaits_sign_of_life_, true)) {
      expect(silence_deadline_, "no answer to a keepalive", timeout_);
    }
  }

  void expect(Timer& deadline, const char* complaint, Seconds allowed, Seconds used = {}) {
    deadline.once(allowed - used, [this, complaint, allowed] {
      fail(fmt::format("{} (timed out after {})", complaint, format_duration(allowed)));
    });
  }

  void fail(const std::string& reason) {
    switch (stage_) {
      case Stage::connecting:
        return notify(events_.on_failure, "cannot connect: " + reason);
      case Stage::logging_in:
        return notify(events_.on_failure,
                      fmt::format("login failed: {}. The {} dialect was tried; if this pool is for another "
                                  "coin, name its algorithm with -a",
                                  reason, kind_.title));
      case Stage::logged_in:
        return notify(events_.on_failure, "connection lost: " + reason);
    }
  }

  // Makes a pool's words fit for the log. Masking comes first, as a cut could leave half a password.
  std::string quote(const std::string& words) const {
    return printable(mask_password(words, pool_.password), limits::quoted_bytes);
  }

  PoolSettings pool_;
  const DialectKind& kind_;
  std::unique_ptr<Dialect> dialect_;
  Seconds timeout_;
  Log log_;
  SessionEvents events_;

  Stage stage_ = Stage::connecting;
  LineSplitter lines_;
  LineBudget budget_;
  std::map<std::uint64_t, SentShare> unanswered_;  // By request id, so the oldest is first.
  std::uint64_t newest_answered_ = 0;
  bool warned_of_backlog_ = false;
  bool awaits_sign_of_life_ = false;

  Timer first_job_deadline_;
  Timer line_deadline_;
  Timer share_deadline_;
  Timer silence_deadline_;
  Timer keepalive_timer_;
  std::unique_ptr<Stream> stream_;
  Lifetime lifetime_;
};

}  // namespace

std::unique_ptr<Session> open_stream_session(Loop& loop, const PoolSettings& pool, Seconds timeout, Log log,
                                             SessionEvents events) {
  return std::make_unique<StreamSession>(loop, pool, timeout, std::move(log), std::move(events));
}

}  // namespace sluice
