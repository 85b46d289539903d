#include "net/pool/node_session.h"

#include <algorithm>

#include "base/text.h"
#include "net/io/http.h"
#include "net/pool/dial.h"
#include "net/protocols/common/limits.h"
#include "net/protocols/table.h"

namespace sluice {
namespace {

HttpSite site_of(const PoolSettings& node, const NodeKind& kind) {
  HttpSite site{node.address, trust_of(node), node.node_login};
  if (!site.login && kind.needs_password && !node.user.empty()) site.login = node.user + ':' + node.password;
  return site;
}

Json parse_body(const std::string& body) {
  if (body.empty()) return Json::object();
  // Each value but the first follows one of these.
  const auto values =
      std::ranges::count_if(body, [](char it) { return it == ',' || it == '[' || it == '{'; });
  if (static_cast<std::size_t>(values) > limits::node_reply_values)
    throw ProtocolError(fmt::format("the node's reply has more than {} values", limits::node_reply_values));
  try {
    return Json::parse(body);
  } catch (const JsonError& error) {
    throw ProtocolError(fmt::format("the node sent broken JSON: {}, at byte {} of {}", error.what(),
                                    error.offset(), body.size()));
  }
}

Json parse_reply(const HttpReply& reply, bool gave_login) {
  if (reply.error.starts_with("TLS: ")) throw ProtocolError("cannot talk to the node: " + reply.error);
  if (!reply.error.empty()) {
    throw ProtocolError(
        fmt::format("cannot talk to the node: {}. Is it running, with its RPC on this port?", reply.error));
  }
  if (reply.status == 200) return parse_body(reply.body);
  if (reply.status == 401) {
    throw ProtocolError(
        fmt::format("the node {}. Give its rpcuser and rpcpassword as http://USER:PASSWORD@HOST:PORT",
                    gave_login ? "refuses the RPC login" : "wants an RPC login"));
  }
  // Some nodes give their errors a status too.
  if (reply.status >= 400 && trim(reply.body).starts_with('{')) {
    if (Json message = parse_body(reply.body); !message["error"].is_null()) return message;
  }
  throw ProtocolError(fmt::format("the node answers with HTTP status {}{}", reply.status,
                                  reply.status / 100 == 3 ? ", a redirect, which sluice does not follow"
                                                          : ". Is this the RPC port of the right coin?"));
}

class NodeSession final : public Session {
 public:
  NodeSession(Loop& loop, const PoolSettings& node, Seconds timeout, Log log, SessionEvents events)
      : kind_(node_kind_for(node)),
        dialect_(kind_.make(*likely_algorithm(node), node.user)),
        poll_interval_(node.daemon_poll_interval.value_or(kind_.poll_interval)),
        job_timeout_(node.daemon_job_timeout),
        gives_login_(site_of(node, kind_).login),
        log_(std::move(log)),
        events_(std::move(events)),
        poll_timer_(loop),
        http_(loop, site_of(node, kind_), timeout) {
    poll();
  }

  // One block for each step of the chain: a node says OK to a rival of its own tip, which earns nothing.
  bool submit(const Share& block) override {
    if (is_submitting_ || block.job->generation == solved_generation_) return false;
    is_submitting_ = true;
    ask(dialect_->submission(block), [this, block, sent = Clock::now()](const Json& reply) {
      settle(block, dialect_->verdict(reply), since(sent));
    });
    return true;
  }

  std::size_t unanswered_shares() const override { return is_submitting_ ? 1 : 0; }

 private:
  void poll() { continue_round(dialect_->poll(!last_job_time_ || since(*last_job_time_) >= job_timeout_)); }

  void continue_round(const NodeRequest& request) {
    ask(request, [this](const Json& reply) { react(dialect_->receive(reply)); });
  }

  void react(NodeReaction reaction) {
    if (reaction.warning) log_.warning("{}", *reaction.warning);
    if (reaction.next) return continue_round(*reaction.next);
    poll_timer_.once(poll_interval_, [this] { poll(); });
    if (!reaction.job) return;
    if (!last_job_time_) log_.info("mining solo: each share is a block, and pays {}", kind_.payee);
    last_job_time_ = Clock::now();
    notify(events_.on_job, std::move(*reaction.job));
  }

  void settle(const Share& block, const Verdict& verdict, Seconds latency) {
    is_submitting_ = false;
    if (verdict.accepted) solved_generation_ = block.job->generation;
    // Either verdict is a sign that the chain has moved. The timer is unset while a round is under way.
    if (poll_timer_.is_set()) poll_timer_.once(Seconds(0), [this] { poll(); });
    notify(events_.on_result, ShareResult{block, verdict.accepted, verdict.stale,
                                          printable(verdict.reason, limits::quoted_bytes), latency});
  }

  void ask(const NodeRequest& request, std::function<void(const Json&)> on_reply) {
    std::string body = request.body.is_null() ? "" : request.body.text();
    log_.verbose("> {} {}", request.path, body);
    http_.send(request.path, std::move(body), [this, on_reply = std::move(on_reply)](const HttpReply& reply) {
      try {
        const Json message = parse_reply(reply, gives_login_);
        log_.verbose("< {}", message.text());
        on_reply(message);
      } catch (const ProtocolError& error) {
        notify(events_.on_failure, Failure{printable(error.what(), 2 * limits::quoted_bytes)});
      }
    });
  }

  const NodeKind& kind_;
  std::unique_ptr<NodeDialect> dialect_;
  Seconds poll_interval_;
  Seconds job_timeout_;
  bool gives_login_;
  Log log_;
  SessionEvents events_;

  std::optional<Clock::time_point> last_job_time_;
  std::optional<std::uint64_t> solved_generation_;
  bool is_submitting_ = false;

  Timer poll_timer_;
  HttpClient http_;
};

}  // namespace

std::unique_ptr<Session> open_node_session(Loop& loop, const PoolSettings& node, Seconds timeout, Log log,
                                           SessionEvents events) {
  return std::make_unique<NodeSession>(loop, node, timeout, std::move(log), std::move(events));
}

}  // namespace sluice
