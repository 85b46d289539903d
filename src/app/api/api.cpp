#include "app/api/api.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace sluice {
namespace {

constexpr Seconds refresh_time{0.25};
constexpr Seconds refresh_time_unserved{5};
constexpr Seconds time_between_tries{2};

constexpr std::string_view status_page =
#include "status_page.inc"
    ;

void add_samples(HashrateHistory& history, Seconds uptime, const GroupSnapshot& group) {
  if (group.algorithm != history.algorithm) history = {.algorithm = group.algorithm};
  const Hashrates rates = group.total_hashrates();
  const double rate = group.current_rate().value_or(0);
  history.highest = std::max(history.highest, rates[0].value_or(0));
  history.rates.add(uptime, rate, rates[1].value_or(rate));
}

Json json_of(const History::Samples& samples) {
  Json pairs = Json::array();
  for (const auto& [time, rate] : samples) pairs.push(Json::array({std::round(time), rate}));
  return pairs;
}

Json json_of(const History& history) {
  return Json::object({{"hour", json_of(history.hour)}, {"day", json_of(history.day)}});
}

HttpResponse json_reply(const Json& body) {
  return {200, "application/json", body.text()};
}

HttpResponse view(const std::string& path, const ApiState& state) {
  if (path == "/health") {
    const Health health = health_at(Clock::now(), state);
    return {health.is_healthy ? 200U : 503U, "application/json",
            Json::object({{"healthy", health.is_healthy}, {"state", health.state}}).text()};
  }
  if (path == "/1/summary" || path == "/api.json") return json_reply(summary_of(state, 1));
  if (path == "/2/summary") return json_reply(summary_of(state, 2));
  if (path == "/2/backends") return json_reply(backends_of(state.now));
  if (path == "/metrics") return {200, "text/plain; version=0.0.4; charset=utf-8", metrics_of(state.now)};
  if (path == "/history") return json_reply(json_of(state.histories.front().rates.hour));
  if (path == "/2/history/sensors")
    return json_reply(
        Json::object({{"temperature", json_of(state.temperature)}, {"power", json_of(state.power)}}));
  if (path != "/2/history") return error_response(404, "there is no such path");
  Json groups = Json::array();
  for (const HashrateHistory& it : state.histories) groups.push(json_of(it.rates));
  return json_reply(groups);
}

}  // namespace

Api::Api(const App& app, Loop& loop, Miner& miner)
    : log_(app.log),
      miner_(miner),
      mailbox_(loop),
      refresh_timer_(loop),
      retry_timer_(loop),
      stop_timer_(loop) {
  reconfigure(app.config().http);
}

void Api::reconfigure(const HttpSettings& settings) {
  if (!settings.enabled || settings.host != state_.settings.host || settings.port != state_.settings.port)
    server_.reset();
  {
    const std::scoped_lock lock(mutex_);
    state_.settings = settings;
  }
  refresh();
  refresh_timer_.every(settings.enabled ? refresh_time : refresh_time_unserved, [this] { refresh(); });
  listen();
}

void Api::listen() {
  if (server_ || !state_.settings.enabled) return;
  Endpoint address{state_.settings.host.value_or("127.0.0.1"), state_.settings.port};
  try {
    server_ =
        std::make_unique<HttpServer>(address, [this](const HttpRequest& request) { return answer(request); });
  } catch (const UsageError& error) {
    if (std::exchange(failure_, error.what()) != error.what())
      log_.warning("{}; mining continues, and the API will start as soon as it can", failure_);
    return retry_timer_.once(time_between_tries, [this] { listen(); });
  }
  failure_.clear();
  address.port = server_->port();
  log_.info("the status page and the API are at http://{}/", address.text());
}

const ApiState& Api::current_state() {
  refresh();
  return state_;
}

void Api::refresh() {
  Snapshot now = miner_.snapshot();
  const std::scoped_lock lock(mutex_);
  state_.histories.resize(now.groups.size());
  for (std::size_t i = 0; i < now.groups.size(); ++i)
    add_samples(state_.histories[i], now.uptime, now.groups[i]);
  if (const auto celsius = now.celsius()) state_.temperature.add(now.uptime, *celsius, *celsius);
  if (const auto watts = now.watts()) state_.power.add(now.uptime, *watts, *watts);
  state_.now = std::move(now);
  state_.refreshed_at = Clock::now();
}

HttpResponse Api::answer(const HttpRequest& request) {
  const ApiState state = [this] {
    const std::scoped_lock lock(mutex_);
    return state_;
  }();
  return serve_if_allowed(request, state.settings,
                          [&](const HttpRequest& allowed) { return serve(allowed, state); });
}

HttpResponse Api::serve(const HttpRequest& request, const ApiState& state) {
  const bool reads = request.method == "GET" || request.method == "HEAD";
  if (reads && request.path == "/") return {200, "text/html; charset=utf-8", std::string(status_page)};
  if (reads) return view(request.path, state);
  if (!state.settings.allows_control()) return error_response(403, "the API is read-only");
  return request.method == "POST" && request.path == "/json_rpc"
             ? control(request.body, state.now)
             : error_response(404, "there is no such path");
}

HttpResponse Api::control(const std::string& body, const Snapshot& now) try {
  const RpcCall call = parse_rpc_call(Json::parse(body), now);
  const Task act = [this, action = call.action] { action(miner_); };
  if (call.stops) {
    // A moment later, so that the reply goes out.
    mailbox_.post([this, act] { stop_timer_.once(refresh_time, act); });
  } else if (call.action) {
    mailbox_.post(act);
  }
  return json_reply(call.reply);
} catch (const JsonError& error) {
  return error_response(400, error.what());
}

}  // namespace sluice
