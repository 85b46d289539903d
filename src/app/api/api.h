#pragma once

#include <memory>
#include <mutex>
#include <string>
#include "app/api/views.h"
#include "app/miner.h"
#include "net/io/http_server.h"

namespace sluice {

// The HTTP API and the status page. Requests see only a copy of the miner's state, which the loop renews.
class Api {
 public:
  // Both throw UsageError if the port cannot be had. The settings before then stay.
  Api(const App& app, Loop& loop, Miner& miner);
  void reconfigure(const HttpSettings& settings);

 private:
  void refresh();
  HttpResponse answer(const HttpRequest& request);
  HttpResponse serve(const HttpRequest& request, const ApiState& state);
  HttpResponse control(const std::string& body);

  Log log_;
  Miner& miner_;
  Mailbox mailbox_;
  Timer timer_;
  std::mutex mutex_;
  ApiState state_;
  std::unique_ptr<HttpServer> server_;
};

}  // namespace sluice
