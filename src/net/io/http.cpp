#include "net/io/http.h"

#include <curl/curl.h>
#include <fmt/format.h>

#include <algorithm>
#include <list>
#include <map>
#include <system_error>
#include <utility>

#include "base/text.h"
#include "base/version.h"
#include "net/io/handle.h"
#include "net/io/lookup.h"

namespace sluice {
namespace {

constexpr std::size_t max_reply_bytes = 32 << 20;  // A block template with its transactions can reach 16 MiB.

struct FreeCurlList {
  void operator()(curl_slist* list) const { curl_slist_free_all(list); }
};
using CurlList = std::unique_ptr<curl_slist, FreeCurlList>;

void check_curl(CURLMcode code) {
  if (code != CURLM_OK) throw std::runtime_error(std::string("libcurl failed: ") + curl_multi_strerror(code));
}

CURLM* open_multi() {
  static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
  CURLM* const multi = started == CURLE_OK ? curl_multi_init() : nullptr;
  if (multi == nullptr) throw std::runtime_error("cannot start libcurl");
  return multi;
}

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

// Returning less than `count` makes libcurl end the transfer with CURLE_WRITE_ERROR.
std::size_t append_within_limit(char* bytes, std::size_t /*one*/, std::size_t count, void* destination) {
  auto& body = *static_cast<std::string*>(destination);
  if (body.size() + count > max_reply_bytes) return 0;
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
  if (code == CURLE_WRITE_ERROR) return "it sends more than " + format_size(max_reply_bytes);
  if (code == CURLE_UNSUPPORTED_PROTOCOL) return "it does not speak HTTP";
  if (code == CURLE_SSL_CONNECT_ERROR) return "it does not speak TLS 1.2 or later on this port";
  if (system_error != 0) return lower_case(std::generic_category().message(static_cast<int>(system_error)));
  return curl_easy_strerror(code);
}

// libcurl's multi interface on the loop. It keeps a connection open for the next request.
class CurlClient final : public HttpClient {
 public:
  CurlClient(Loop& loop, Endpoint server, const std::optional<TlsTrust>& tls, Seconds timeout)
      : loop_(loop), server_(std::move(server)), timeout_(timeout), timer_(loop) {
    if (tls) certificate_check_.emplace(server_.host, *tls, CertificateCheck::Interruption::fail);
    check_curl(curl_multi_setopt(multi_.get(), CURLMOPT_SOCKETFUNCTION, on_socket));
    check_curl(curl_multi_setopt(multi_.get(), CURLMOPT_SOCKETDATA, this));
    check_curl(curl_multi_setopt(multi_.get(), CURLMOPT_TIMERFUNCTION, on_timer));
    check_curl(curl_multi_setopt(multi_.get(), CURLMOPT_TIMERDATA, this));
  }

  ~CurlClient() override {
    for (const Exchange& exchange : exchanges_)
      curl_multi_remove_handle(multi_.get(), exchange.transfer.get());
  }

  void send(Request request, OnReply on_reply) override {
    exchanges_.push_back({std::move(request), std::move(on_reply)});
    if (addresses_) return start(exchanges_.back());
    // libcurl would wait for its own DNS lookup when a request is abandoned.
    if (!lookup_)
      lookup_.emplace(loop_, server_, timeout_, [this](const LookupResult& it) { on_lookup(it); });
  }

 private:
  struct Exchange {
    Request request;
    OnReply on_reply;
    HttpReply reply;
    CurlList headers;
    CurlList addresses;
    std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> transfer{nullptr, curl_easy_cleanup};
    bool is_repeated = false;
  };

  void on_lookup(const LookupResult& found) {
    lookup_.reset();
    if (found.addresses.empty()) {
      const auto self = lifetime_.watch();
      for (auto waiting = exchanges_.size(); waiting > 0 && !self.expired(); --waiting)
        finish(exchanges_.front(), found.error);
      return;
    }
    std::vector<std::string> hosts;
    hosts.reserve(found.addresses.size());
    for (const sockaddr_storage& address : found.addresses)
      hosts.push_back(Endpoint{numeric_address(address)}.bracketed_host());
    addresses_ = server_.text() + ':' + join(hosts, ",");
    for (Exchange& exchange : exchanges_) start(exchange);
  }

  void start(Exchange& exchange) {
    exchange.transfer.reset(curl_easy_init());
    CURL* const transfer = exchange.transfer.get();
    if (transfer == nullptr) throw std::bad_alloc();

    // An empty "Expect" sends a large block without waiting for "100 Continue".
    exchange.headers = make_list({"Content-Type: application/json", "Expect:"});
    // libcurl takes no such entry for an IPv6 literal, and needs none.
    if (!addresses_->starts_with('[')) exchange.addresses = make_list({*addresses_});
    const Request& request = exchange.request;
    const std::string url = (certificate_check_ ? "https://" : "http://") + server_.text() + request.path;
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
      // Nodes get the same check as pools, since libcurl's own cannot pin a certificate.
      set_option(transfer, CURLOPT_SSL_VERIFYPEER, 0L);
      set_option(transfer, CURLOPT_SSL_VERIFYHOST, 0L);
      set_option(transfer, CURLOPT_SSL_CTX_FUNCTION, install_check);
      set_option(transfer, CURLOPT_SSL_CTX_DATA, &*certificate_check_);
    }
    check_curl(curl_multi_add_handle(multi_.get(), transfer));
  }

  void on_transfer_done(CURL* transfer, CURLcode code) {
    check_curl(curl_multi_remove_handle(multi_.get(), transfer));
    Exchange& exchange = *std::ranges::find(exchanges_, transfer, [](auto& it) { return it.transfer.get(); });
    curl_easy_getinfo(transfer, CURLINFO_RESPONSE_CODE, &exchange.reply.status);
    if (code == CURLE_OK) return finish(exchange, "");
    if (certificate_check_ && certificate_check_->needs_verdict() &&
        !std::exchange(exchange.is_repeated, true))
      return certificate_check_->ask_system(loop_, [this, &exchange] { start(exchange); });
    const auto cause = certificate_check_ ? certificate_check_->cause_of_failure() : std::nullopt;
    finish(exchange, cause ? "TLS: " + *cause : describe_failure(transfer, code, timeout_));
  }

  void finish(Exchange& exchange, const std::string& error) {
    const OnReply on_reply = std::move(exchange.on_reply);
    HttpReply reply = std::move(exchange.reply);
    reply.error = error;
    exchanges_.remove_if([&](const Exchange& other) { return &other == &exchange; });
    on_reply(reply);
  }

  static int on_socket(CURL* /*transfer*/, curl_socket_t socket, int wanted, void* client, void* /*unused*/) {
    auto& self = *static_cast<CurlClient*>(client);
    self.loop_.guard([&] { self.watch(socket, wanted); });
    return 0;
  }

  static int on_timer(CURLM* /*multi*/, long milliseconds, void* client) {
    auto& self = *static_cast<CurlClient*>(client);
    self.loop_.guard([&] {
      if (milliseconds < 0) return self.timer_.cancel();
      self.timer_.once(std::chrono::milliseconds(milliseconds),
                       [&self] { self.advance(CURL_SOCKET_TIMEOUT, 0); });
    });
    return 0;
  }

  void watch(curl_socket_t socket, int wanted) {
    if (wanted == CURL_POLL_REMOVE) return static_cast<void>(watches_.erase(socket));
    const auto on_ready = [](uv_poll_t* handle, int status, int events) {
      with_owner<CurlClient>(handle, [&](CurlClient& self) {
        const auto watch = std::ranges::find(self.watches_, handle, [](auto& it) { return it.second.get(); });
        // After an error, libcurl is left to find the cause by using the socket.
        if (status < 0) events = UV_READABLE | UV_WRITABLE;
        self.advance(watch->first, (events & UV_READABLE ? CURL_CSELECT_IN : 0) |
                                       (events & UV_WRITABLE ? CURL_CSELECT_OUT : 0));
      });
    };
    Handle<uv_poll_t>& handle = watches_[socket];
    if (!handle) handle = open_handle(loop_, this, uv_poll_init_socket, socket);
    const int events = (wanted & CURL_POLL_IN ? UV_READABLE : 0) | (wanted & CURL_POLL_OUT ? UV_WRITABLE : 0);
    check_uv(uv_poll_start(handle.get(), events, on_ready), "watch a socket");
  }

  void advance(curl_socket_t socket, int ready) {
    int count = 0;
    check_curl(curl_multi_socket_action(multi_.get(), socket, ready, &count));
    const auto self = lifetime_.watch();
    while (const CURLMsg* const message = curl_multi_info_read(multi_.get(), &count)) {
      on_transfer_done(message->easy_handle, message->data.result);
      if (self.expired()) return;
    }
    // libcurl counts in whole milliseconds, and does not set a timer again that went off early.
    long milliseconds = -1;
    check_curl(curl_multi_timeout(multi_.get(), &milliseconds));
    on_timer(multi_.get(), milliseconds, this);
  }

  Loop& loop_;
  Endpoint server_;
  Seconds timeout_;
  std::optional<CertificateCheck> certificate_check_;
  std::optional<Lookup> lookup_;
  std::optional<std::string> addresses_;  // The lookup's result, in the form of CURLOPT_RESOLVE.
  std::list<Exchange> exchanges_;
  Timer timer_;
  std::map<curl_socket_t, Handle<uv_poll_t>> watches_;
  // This comes after the members that its last callbacks use.
  std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)> multi_{open_multi(), curl_multi_cleanup};
  Lifetime lifetime_;
};

}  // namespace

std::unique_ptr<HttpClient> make_http_client(Loop& loop, const Endpoint& server,
                                             const std::optional<TlsTrust>& tls, Seconds timeout) {
  return std::make_unique<CurlClient>(loop, server, tls, timeout);
}

}  // namespace sluice
