#include "net/io/http.h"

#include <fmt/format.h>
#include <uv.h>

#include <array>
#include <system_error>
#include <utility>

#include "base/text.h"
#include "base/version.h"
#include "net/io/limits.h"

namespace sluice {
namespace {

using CurlList = CurlOwned<curl_slist, curl_slist_free_all>;

CurlList make_list(const std::vector<std::string>& items) {
  CurlList list;
  for (const std::string& item : items) {
    curl_slist* const head = curl_slist_append(list.get(), item.c_str());
    if (head == nullptr) throw std::bad_alloc();
    if (!list) list.reset(head);
  }
  return list;
}

template <class T>
void set_option(CURL* transfer, CURLoption option, T value) {
  if (const CURLcode code = curl_easy_setopt(transfer, option, value); code != CURLE_OK) {
    throw std::runtime_error(fmt::format("cannot set up an HTTP request: {}", curl_easy_strerror(code)));
  }
}

// To take less than all makes libcurl end the transfer with CURLE_WRITE_ERROR.
std::size_t append_within_limit(char* bytes, std::size_t /*one*/, std::size_t count, void* destination) {
  auto& body = *static_cast<std::string*>(destination);
  if (body.size() + count > limits::http_reply_bytes) return 0;
  body.append(bytes, count);
  return count;
}

CURLcode install_check(CURL* /*transfer*/, void* context, void* check) {
  static_cast<CertificateCheck*>(check)->install(static_cast<ssl_ctx_st*>(context));
  return CURLE_OK;
}

std::string describe_failure(CURL* transfer, CURLcode code, Seconds timeout) {
  long system_error = 0;
  curl_easy_getinfo(transfer, CURLINFO_OS_ERRNO, &system_error);
  if (code == CURLE_OPERATION_TIMEDOUT) return "timed out after " + format_duration(timeout);
  if (code == CURLE_WRITE_ERROR) return "it sends more than " + format_size(limits::http_reply_bytes);
  if (code == CURLE_UNSUPPORTED_PROTOCOL) return "it does not speak HTTP";
  if (code == CURLE_SSL_CONNECT_ERROR) return "it does not speak TLS 1.2 or later on this port";
  if (system_error != 0) return lower_case(std::generic_category().message(static_cast<int>(system_error)));
  return curl_easy_strerror(code);
}

}  // namespace

struct HttpClient::Exchange {
  Request request;
  OnReply on_reply;
  HttpReply reply;
  CurlList headers;
  CurlList addresses;
  CurlOwned<CURL, curl_easy_cleanup> transfer;
  bool is_repeated = false;
};

HttpClient::HttpClient(Loop& loop, HttpSite site, Seconds timeout)
    : site_(std::move(site)), timeout_(timeout), loop_(loop), driver_(loop) {
  if (site_.tls)
    certificate_check_.emplace(site_.address.host, *site_.tls, CertificateCheck::Interruption::fail);
}

HttpClient::~HttpClient() = default;

void HttpClient::send(Request request, OnReply on_reply) {
  exchanges_.push_back({std::move(request), std::move(on_reply)});
  if (addresses_) return start(exchanges_.back());
  if (lookup_) return;
  // Not libcurl's own look-up, for which it would wait when a request is abandoned.
  lookup_.emplace(loop_, site_.address, timeout_,
                  [this](const LookupResult& found) { take_addresses(found); });
}

void HttpClient::take_addresses(const LookupResult& found) {
  lookup_.reset();
  if (found.addresses.empty()) {
    const auto self = lifetime_.watch();
    for (auto waiting = exchanges_.size(); waiting > 0 && !self.expired(); --waiting) {
      finish(exchanges_.front(), found.error);
    }
    return;
  }
  std::vector<std::string> hosts;
  hosts.reserve(found.addresses.size());
  for (const sockaddr_storage& address : found.addresses)
    hosts.push_back(Endpoint{numeric_address(address)}.bracketed_host());
  addresses_ = site_.address.text() + ':' + join(hosts, ",");
  for (Exchange& exchange : exchanges_) start(exchange);
}

void HttpClient::start(Exchange& exchange) {
  exchange.transfer.reset(curl_easy_init());
  CURL* const transfer = exchange.transfer.get();
  if (transfer == nullptr) throw std::bad_alloc();

  // An empty "Expect" spares a large block the wait for leave to send it.
  exchange.headers = make_list({"Content-Type: application/json", "Expect:"});
  // libcurl takes no such entry for an IPv6 literal, and needs none.
  if (!addresses_->starts_with('[')) exchange.addresses = make_list({*addresses_});
  const Request& request = exchange.request;
  const std::string url = (site_.tls ? "https://" : "http://") + site_.address.text() + request.path;
  set_option(transfer, CURLOPT_URL, url.c_str());
  set_option(transfer, CURLOPT_RESOLVE, exchange.addresses.get());
  set_option(transfer, CURLOPT_PROXY, "");  // Overrides the environment's.
  set_option(transfer, CURLOPT_FOLLOWLOCATION, 0L);
  set_option(transfer, CURLOPT_NOSIGNAL, 1L);
  set_option(transfer, CURLOPT_TIMEOUT_MS,
             static_cast<long>(std::chrono::ceil<std::chrono::milliseconds>(timeout_).count()));
  set_option(transfer, CURLOPT_USERAGENT, std::string(user_agent()).c_str());
  set_option(transfer, CURLOPT_HTTPHEADER, exchange.headers.get());
  set_option(transfer, CURLOPT_WRITEFUNCTION, append_within_limit);
  set_option(transfer, CURLOPT_WRITEDATA, &exchange.reply.body);
  if (!request.json.empty()) set_option(transfer, CURLOPT_POSTFIELDS, request.json.c_str());
  if (request.login) set_option(transfer, CURLOPT_USERPWD, request.login->c_str());
  if (certificate_check_) {
    // The check is the one that pools get, since libcurl's own can pin no certificate.
    set_option(transfer, CURLOPT_SSL_VERIFYPEER, 0L);
    set_option(transfer, CURLOPT_SSL_VERIFYHOST, 0L);
    set_option(transfer, CURLOPT_SSL_CTX_FUNCTION, install_check);
    set_option(transfer, CURLOPT_SSL_CTX_DATA, &*certificate_check_);
  }

  driver_.run(transfer, [this, &exchange, transfer](CURLcode code) {
    curl_easy_getinfo(transfer, CURLINFO_RESPONSE_CODE, &exchange.reply.status);
    if (code == CURLE_OK) return finish(exchange, "");
    if (certificate_check_ && certificate_check_->needs_verdict() &&
        !std::exchange(exchange.is_repeated, true))
      return certificate_check_->ask_system(loop_, [this, &exchange] { start(exchange); });
    const auto cause = certificate_check_ ? certificate_check_->cause_of_failure() : std::nullopt;
    finish(exchange, cause ? "TLS: " + *cause : describe_failure(transfer, code, timeout_));
  });
}

void HttpClient::finish(Exchange& exchange, const std::string& error) {
  const OnReply on_reply = std::move(exchange.on_reply);
  HttpReply reply = std::move(exchange.reply);
  reply.error = error;
  exchanges_.remove_if([&](const Exchange& other) { return &other == &exchange; });
  on_reply(reply);
}

}  // namespace sluice
