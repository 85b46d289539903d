#include "net/pool/session.h"

#include <algorithm>

#include "base/text.h"
#include "net/io/http.h"
#include "net/pool/node_policy.h"
#include "net/protocols/common/limits.h"
#include "net/protocols/table.h"
#include "platform/files.h"

namespace sluice {
namespace {

constexpr Seconds resend_delay{0.25};

// The error never quotes the file, which may hold any secret.
std::string read_cookie(const std::string& path) try {
  constexpr std::size_t longest = 1024;
  const std::string content = File(path, File::Mode::read).read(longest + 1);
  std::string_view login = content;
  if (login.starts_with("\xef\xbb\xbf")) login.remove_prefix(3);
  login = trim(login);
  if (content.size() > longest || login.find(':') == login.npos || printable(login) != login)
    throw ProtocolError(fmt::format("the cookie file {} must hold one line, USER:PASSWORD", path));
  return std::string(login);
} catch (const FileError& error) {
  throw ProtocolError(fmt::format("{}. A node writes its cookie file when it starts", error.what()));
}

Json parse_body(const std::string& body) try {
  return Json::parse(body, Json::Syntax::strict,
                     {.max_values = limits::node_reply_values, .skipped_key = "transactions"});
} catch (const JsonError& error) {
  throw ProtocolError(fmt::format("the node sent broken JSON: {}, at byte {} of {}", error.what(),
                                  error.offset(), body.size()));
}

std::string explain_status(long status, bool gave_login) {
  if (status == 401) {
    return fmt::format(
        "the node {}. Give its rpcuser and rpcpassword as http://USER:PASSWORD@HOST:PORT, or its .cookie "
        "file with --cookie-file",
        gave_login ? "refuses the RPC login" : "wants an RPC login");
  }
  const char* const hint =
      status == 403       ? ": it does not allow this machine or this request. Check the node's rpcallowip "
                            "and rpcwhitelist, or geth's --http.vhosts"
      : status >= 500     ? ": it is busy or has failed"
      : status / 100 == 3 ? ", a redirect, which sluice does not follow"
                          : ". Is this the RPC port of the right coin?";
  return fmt::format("the node answers with HTTP status {}{}", status, hint);
}

Json parse_reply(const HttpReply& reply, bool gave_login) {
  if (!reply.error.empty()) {
    throw ProtocolError(
        "cannot talk to the node: " + reply.error +
        (reply.error.starts_with("TLS: ") ? "" : ". Is it running, with its RPC on this port?"));
  }
  if (reply.status == 200) return parse_body(reply.body);
  // Bitcoin's kind of node and Ergo's give their own errors one of these statuses.
  if ((reply.status == 400 || reply.status == 404 || reply.status == 500) &&
      trim(reply.body).starts_with('{')) {
    if (Json message = parse_body(reply.body); !message["error"].is_null()) return message;
  }
  throw ProtocolError(explain_status(reply.status, gave_login));
}

class NodeSession final : public Session {
 public:
  NodeSession(Loop& loop, const PoolSettings& node, Seconds timeout, Log log, SessionEvents events)
      : loop_(loop),
        node_(node),
        kind_(node_kind_for(node)),
        dialect_(kind_.make(*likely_algorithm(node), node.user)),
        policy_(kind_, timeout),
        log_(std::move(log)),
        events_(std::move(events)),
        poll_timer_(loop),
        resend_timer_(loop),
        http_(make_http_client(loop, node.address, trust_of(node), timeout)) {
    poll_after(Seconds(0));
  }

  bool submit(const Share& block) override {
    if (!policy_.add_block(block, loop_.now())) return false;
    send_blocks();
    return true;
  }

  std::size_t unanswered_shares() const override { return policy_.pending_blocks(); }

 private:
  void poll_after(Seconds delay) {
    poll_timer_.once(delay, [this] {
      poll(dialect_->poll(!last_job_time_ || since(*last_job_time_) >= node_.daemon_job_timeout));
    });
  }

  void poll(const NodeRequest& request) {
    const Seconds interval = node_.daemon_poll_interval.value_or(kind_.poll_interval);
    const auto on_reply = [this, interval](const Json& message) {
      NodeReaction reply = dialect_->receive(message);
      if (reply.next) return poll(*reply.next);
      if (reply.job && !std::exchange(last_job_time_, Clock::now()))
        log_.info("mining solo: each share is a block, and pays {}", kind_.payee);
      poll_after(interval);
      act(policy_.take_poll(std::move(reply), events_.has_backup(), loop_.now()));
    };
    ask(request, on_reply, [this, interval](const std::string& reason) {
      log_.verbose("a poll failed: {}", reason);
      poll_after(interval);
      act(policy_.take_failed_poll(reason, loop_.now()));
    });
  }

  void send_blocks() {
    for (const Share& block : policy_.blocks_to_send()) {
      const auto on_reply = [this, block](const Json& message) {
        const Verdict verdict = dialect_->verdict(message);
        // Any verdict is a sign that the chain has moved. The timer is unset while a poll is under way.
        if (poll_timer_.is_set()) poll_after(Seconds(0));
        act(policy_.take_verdict(block, verdict, loop_.now()));
      };
      ask(dialect_->submission(block), on_reply, [this, block](const std::string& reason) {
        if (resend_warning_.allows()) log_.warning("a block got no verdict, and is sent again: {}", reason);
        resend_timer_.once(resend_delay, [this] { send_blocks(); });
        act(policy_.take_verdict(block, std::nullopt, loop_.now()));
      });
    }
  }

  void act(NodePolicy::Actions actions) {
    const auto self = lifetime_.watch();
    if (actions.warning) log_.warning("{}", *actions.warning);
    for (const ShareResult& result : actions.results) {
      notify(events_.on_result, result);
      if (self.expired()) return;
    }
    if (actions.failure) return notify(events_.on_failure, Failure{*actions.failure});
    if (actions.no_work) return notify(events_.on_no_work);
    if (actions.job) notify(events_.on_job, std::move(*actions.job));
  }

  // A node writes a new cookie at each start, so the file is read for every request.
  std::optional<std::string> login() const {
    if (node_.cookie_file) return read_cookie(*node_.cookie_file);
    if (node_.node_login || !kind_.needs_password || node_.user.empty()) return node_.node_login;
    return node_.user + ':' + node_.password;
  }

  // `on_error` also gets the ProtocolError that `on_reply` throws. Both are called from the loop.
  void ask(const NodeRequest& request, const std::function<void(const Json&)>& on_reply,
           const std::function<void(const std::string&)>& on_error) {
    HttpClient::Request http{request.path, request.body.is_null() ? "" : request.body.text()};
    std::string login_error;
    try {
      http.login = login();
    } catch (const ProtocolError& error) {
      login_error = error.what();
    }
    log_.verbose("> {} {}", http.path, http.json);
    const bool gave_login = http.login.has_value();
    http_->send(std::move(http), [this, on_reply, on_error, gave_login, login_error](const HttpReply& reply) {
      try {
        if (reply.status == 401 && !login_error.empty()) throw ProtocolError(login_error);
        const Json message = parse_reply(reply, gave_login);
        log_.verbose("< {}", message.text());
        on_reply(message);
      } catch (const ProtocolError& error) {
        on_error(printable(error.what(), 2 * limits::quoted_bytes));
      }
    });
  }

  Loop& loop_;
  PoolSettings node_;
  const NodeKind& kind_;
  std::unique_ptr<NodeDialect> dialect_;
  NodePolicy policy_;
  Log log_;
  SessionEvents events_;
  std::optional<Clock::time_point> last_job_time_;
  Throttle resend_warning_{Seconds{30}};

  Timer poll_timer_;
  Timer resend_timer_;
  std::unique_ptr<HttpClient> http_;
  Lifetime lifetime_;
};

}  // namespace

std::unique_ptr<Session> open_node_session(Loop& loop, const PoolSettings& node, Seconds timeout, Log log,
                                           SessionEvents events) {
  return std::make_unique<NodeSession>(loop, node, timeout, std::move(log), std::move(events));
}

}  // namespace sluice
