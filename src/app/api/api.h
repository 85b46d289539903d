#pragma once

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
  // A port that cannot be had is only a warning, and is tried again and again.
  void reconfigure(const HttpSettings& settings);

  // /2/summary, whether or not it is served.
  Json summary();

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
  std::string failure_;  // Of the last try to listen.
  std::mutex mutex_;
  ApiState state_;
  std::unique_ptr<HttpServer> server_;
};

}  // namespace sluice
