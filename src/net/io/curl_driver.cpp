#include "net/io/curl_driver.h"

#include <algorithm>
#include <stdexcept>
#include <string>

#include "net/io/handle.h"

namespace sluice {
namespace {

void check_curl(CURLMcode code) {
  if (code != CURLM_OK) throw std::runtime_error(std::string("libcurl failed: ") + curl_multi_strerror(code));
}

CURLM* open_multi() {
  static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
  CURLM* const multi = started == CURLE_OK ? curl_multi_init() : nullptr;
  if (multi == nullptr) throw std::runtime_error("cannot start libcurl");
  return multi;
}

}  // namespace

CurlDriver::CurlDriver(Loop& loop) : loop_(loop), timer_(loop), multi_(open_multi()) {
  check_curl(curl_multi_setopt(multi_.get(), CURLMOPT_SOCKETFUNCTION, on_socket));
  check_curl(curl_multi_setopt(multi_.get(), CURLMOPT_SOCKETDATA, this));
  check_curl(curl_multi_setopt(multi_.get(), CURLMOPT_TIMERFUNCTION, on_timer));
  check_curl(curl_multi_setopt(multi_.get(), CURLMOPT_TIMERDATA, this));
}

CurlDriver::~CurlDriver() {
  for (const auto& [transfer, on_done] : running_) curl_multi_remove_handle(multi_.get(), transfer);
}

void CurlDriver::run(CURL* transfer, OnDone on_done) {
  running_[transfer] = std::move(on_done);
  check_curl(curl_multi_add_handle(multi_.get(), transfer));
}

int CurlDriver::on_socket(CURL* /*transfer*/, curl_socket_t socket, int wanted, void* driver,
                          void* /*unused*/) {
  auto& self = *static_cast<CurlDriver*>(driver);
  self.loop_.guard([&] { self.watch(socket, wanted); });
  return 0;
}

int CurlDriver::on_timer(CURLM* /*multi*/, long milliseconds, void* driver) {
  auto& self = *static_cast<CurlDriver*>(driver);
  self.loop_.guard([&] {
    if (milliseconds < 0) return self.timer_.cancel();
    self.timer_.once(std::chrono::milliseconds(milliseconds),
                     [&self] { self.advance(CURL_SOCKET_TIMEOUT, 0); });
  });
  return 0;
}

void CurlDriver::watch(curl_socket_t socket, int wanted) {
  if (wanted == CURL_POLL_REMOVE) {
    watches_.erase(socket);
    return;
  }
  const auto on_ready = [](uv_poll_t* handle, int status, int events) {
    with_owner<CurlDriver>(handle, [&](CurlDriver& self) {
      const curl_socket_t watched = std::ranges::find_if(self.watches_, [&](const auto& it) {
                                      return it.second.get() == handle;
                                    })->first;
      // After an error, libcurl is left to find the cause by using the socket.
      if (status < 0) events = UV_READABLE | UV_WRITABLE;
      self.advance(watched, (events & UV_READABLE ? CURL_CSELECT_IN : 0) |
                                (events & UV_WRITABLE ? CURL_CSELECT_OUT : 0));
    });
  };
  Handle<uv_poll_t>& handle = watches_[socket];
  if (!handle) handle = open_handle(loop_, this, uv_poll_init_socket, socket);
  const int events = (wanted & CURL_POLL_IN ? UV_READABLE : 0) | (wanted & CURL_POLL_OUT ? UV_WRITABLE : 0);
  check_uv(uv_poll_start(handle.get(), events, on_ready), "watch a socket");
}

void CurlDriver::advance(curl_socket_t socket, int ready) {
  int count = 0;
  check_curl(curl_multi_socket_action(multi_.get(), socket, ready, &count));

  const auto self = lifetime_.watch();
  while (const CURLMsg* const message = curl_multi_info_read(multi_.get(), &count)) {
    CURL* const transfer = message->easy_handle;
    const CURLcode result = message->data.result;  // The message goes with the transfer.
    check_curl(curl_multi_remove_handle(multi_.get(), transfer));
    running_.extract(transfer).mapped()(result);
    if (self.expired()) return;
  }
  // libcurl counts in whole milliseconds, and does not set a timer again that went off early.
  long milliseconds = -1;
  check_curl(curl_multi_timeout(multi_.get(), &milliseconds));
  on_timer(multi_.get(), milliseconds, this);
}

}  // namespace sluice
