#include "app/api/api.h"

#include <algorithm>
#include <cmath>
#include <string_view>
#include "app/api/guard.h"

namespace sluice {
namespace {

constexpr Seconds refresh_time{0.25};
constexpr double seconds_between_samples = 5;
constexpr std::size_t samples_kept = 720;

constexpr std::string_view status_page =
#include "status_page.inc"
    ;

HttpResponse json_reply(const Json& body) {
  return {200, "application/json", body.text()};
}

HttpResponse view(const std::string& path, const ApiState& state) {
  if (path == "/1/summary" || path == "/api.json") return json_reply(summary_of(state, 1));
  if (path == "/2/summary") return json_reply(summary_of(state, 2));
  if (path == "/2/backends") return json_reply(backends_of(state.now));
  if (path == "/metrics") return {200, "text/plain; version=0.0.4; charset=utf-8", metrics_of(state.now)};
  if (path != "/history") return refusal(404, "there is no such path");
  Json samples = Json::array();
  for (const auto& [time, rate] : state.history) samples.push(Json::array({std::round(time), rate}));
  return json_reply(samples);
}

}  // namespace

Api::Api(const App& app, Loop& loop, Miner& miner)
    : log_(app.log), miner_(miner), mailbox_(loop), timer_(loop) {
  reconfigure(app.config().http);
}

void Api::reconfigure(const HttpSettings& settings) {
  const HttpSettings old = state_.settings;
  const bool moves = settings.enabled && (!server_ || settings.host != old.host || settings.port != old.port);
  const auto listen = [this](const HttpSettings& at) {
    {
      const std::scoped_lock lock(mutex_);
      state_.settings = at;
    }
    if (!at.enabled) return timer_.cancel();
    if (server_) return;
    refresh();
    timer_.every(refresh_time, [this] { refresh(); });
    Endpoint address{at.host.value_or("127.0.0.1"), at.port};
    server_ =
        std::make_unique<HttpServer>(address, [this](const HttpRequest& request) { return answer(request); });
    address.port = server_->port();
    log_.info("the status page and the API are at http://{}/", address.text());
  };
  if (moves || !settings.enabled) server_.reset();
  try {
    listen(settings);
  } catch (const UsageError&) {
    listen(old);
    throw;
  }
}

void Api::refresh() {
  Snapshot now = miner_.snapshot();
  double rate = 0;
  for (const CardStatus& gpu : now.gpus) rate += gpu.rates.front().value_or(gpu.recent_rate.value_or(0));
  const double time = now.uptime.count();

  const std::scoped_lock lock(mutex_);
  if (now.algorithm != state_.now.algorithm) {
    state_.highest_rate = 0;
    state_.history.clear();
  }
  state_.highest_rate = std::max(state_.highest_rate, now.total_rates().front().value_or(0));
  if (state_.history.empty() || time >= state_.history.back().first + seconds_between_samples)
    state_.history.emplace_back(time, rate);
  if (state_.history.size() > samples_kept) state_.history.pop_front();
  state_.now = std::move(now);
}

HttpResponse Api::answer(const HttpRequest& request) {
  const ApiState state = [this] {
    const std::scoped_lock lock(mutex_);
    return state_;
  }();
  return guarded(request, state.settings, [&](const HttpRequest& allowed) { return serve(allowed, state); });
}

HttpResponse Api::serve(const HttpRequest& request, const ApiState& state) {
  const bool reads = request.method == "GET" || request.method == "HEAD";
  if (reads && request.path == "/") return {200, "text/html; charset=utf-8", std::string(status_page)};
  if (reads) return view(request.path, state);
  if (!state.settings.allows_control()) return refusal(403, "the API is read-only");
  return request.method == "POST" && request.path == "/json_rpc" ? control(request.body)
                                                                 : refusal(404, "there is no such path");
}

HttpResponse Api::control(const std::string& body) try {
  const Json call = Json::parse(body);
  const std::string_view method = call["method"].string().value_or("");
  Json reply = Json::object({{"jsonrpc", "2.0"}, {"id", call["id"]}});
  if (method == "pause" || method == "resume") {
    mailbox_.post([this, paused = method == "pause"] { miner_.set_paused(paused); });
  } else if (method == "stop") {
    // A moment later, so that the reply goes out.
    mailbox_.post([this] { timer_.once(refresh_time, [this] { miner_.finish(ExitStatus::done); }); });
  } else {
    return json_reply(reply.add("error", Json::object({{"code", -32601}, {"message", "Method not found"}})));
  }
  return json_reply(reply.add("result", Json::object({{"status", "OK"}})));
} catch (const JsonError& error) {
  return refusal(400, error.what());
}

}  // namespace sluice
