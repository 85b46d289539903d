// Who may use the API.
#pragma once

#include <string_view>

#include "net/io/http_server.h"
#include "settings/watching.h"

namespace sluice {

HttpResponse refusal(unsigned status, std::string_view why);

// Answers for `serve`, which is asked only if the request may see the miner.
HttpResponse guarded(const HttpRequest& request, const HttpSettings& settings,
                     const HttpServer::Handler& serve);

}  // namespace sluice
