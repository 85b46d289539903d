// Who may use the API.
#include "app/api/api.h"
#include "base/bytes.h"
#include "base/text.h"
#include "net/io/lookup.h"

namespace sluice {
namespace {

std::string without_port(const std::string& host) {
  return host.starts_with('[') ? host.substr(1, host.find(']') - 1) : host.substr(0, host.find(':'));
}

// Any web page can make its visitor's browser call 127.0.0.1, even under the page's own host name.
bool is_from_another_site(const HttpRequest& request, const HttpSettings& settings) {
  const std::string host = lower_case(request.host.value_or("localhost"));
  if (request.origin && !lower_case(*request.origin).ends_with("://" + host)) return true;
  return is_loopback(settings.host.value_or("localhost")) && !is_loopback(without_port(host));
}

// Hashes are compared, so that the time taken tells nothing of the token.
bool has_token(std::string_view authorization, std::string_view token) {
  constexpr std::string_view scheme = "bearer ";
  return lower_case(authorization).starts_with(scheme) &&
         sha256(bytes_of(trim(authorization.substr(scheme.size())))) == sha256(bytes_of(trim(token)));
}

}  // namespace

HttpResponse error_response(unsigned status, std::string_view why) {
  return {status, "application/json", Json::object({{"status", status}, {"error", why}}).text()};
}

HttpResponse serve_if_allowed(const HttpRequest& request, const HttpSettings& settings,
                              const HttpServer::Handler& serve) {
  if (!settings.access_token && is_from_another_site(request, settings))
    return error_response(403, "requests from another site or host name need http.access-token to be set");
  // The status page holds no data, and asks for the token itself. A health probe has no token.
  const bool needs_token = settings.access_token && request.path != "/" && request.path != "/health";
  HttpResponse response = [&] {
    if (request.method == "OPTIONS") return HttpResponse{204, "text/plain", ""};
    if (!needs_token) return serve(request);
    if (!request.authorization) return error_response(401, "send Authorization: Bearer TOKEN");
    return has_token(*request.authorization, *settings.access_token)
               ? serve(request)
               : error_response(403, "the token is wrong");
  }();
  response.is_for_any_site = settings.access_token.has_value();
  return response;
}

}  // namespace sluice
