#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>

#include "app/api/views.h"
#include "app/mining/miner.h"
#include "net/io/http_server.h"

namespace sluice {

// The HTTP API and the status page. Requests see only a copy of the miner's state, which the loop renews.
class Api {
 public:
  Api(const App& app, Loop& loop, Miner& miner);
  // A busy port is only a warning, and is tried again until it is free.
  void reconfigure(const HttpSettings& settings);

  // For the loop's thread. The histories are kept even while the HTTP server is off.
  const ApiState& current_state();

 private:
  void listen();
  void refresh();
  HttpResponse answer(const HttpRequest& request);
  HttpResponse serve(const HttpRequest& request, const ApiState& state);
  HttpResponse control(const std::string& body, const Snapshot& now);

  Log log_;
  Miner& miner_;
  Mailbox mailbox_;
  Timer refresh_timer_;
  Timer retry_timer_;
  Timer stop_timer_;
  std::string failure_;  // Why the last try to listen failed.
  std::mutex mutex_;
  ApiState state_;
  std::unique_ptr<HttpServer> server_;
};

HttpResponse error_response(unsigned status, std::string_view why);

// Checks the request's token and origin, and passes it to `serve` if it may see the miner.
HttpResponse serve_if_allowed(const HttpRequest& request, const HttpSettings& settings,
                              const HttpServer::Handler& serve);

// A call of /json_rpc, checked against the miner's state.
struct RpcCall {
  Json reply;
  std::function<void(Miner&)> action;  // For the loop's thread. Empty if the call is refused.
  bool stops = false;
};

RpcCall parse_rpc_call(const Json& request, const Snapshot& now);

}  // namespace sluice
