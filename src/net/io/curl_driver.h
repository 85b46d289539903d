#pragma once

#include <curl/curl.h>

#include <functional>
#include <map>
#include <memory>

#include "net/io/loop.h"

struct uv_poll_s;

namespace sluice {

template <auto Free>
struct CurlDeleter {
  template <class T>
  void operator()(T* object) const {
    Free(object);
  }
};
template <class T, auto Free>
using CurlOwned = std::unique_ptr<T, CurlDeleter<Free>>;

// Runs libcurl's transfers on the loop, and keeps their connections open for the next ones.
class CurlDriver {
 public:
  using OnDone = std::function<void(CURLcode)>;

  explicit CurlDriver(Loop& loop);
  CurlDriver(const CurlDriver&) = delete;
  CurlDriver& operator=(const CurlDriver&) = delete;
  ~CurlDriver();

  // The transfer must live until `on_done`, or outlive the driver. `on_done` may destroy either.
  void run(CURL* transfer, OnDone on_done);

 private:
  static int on_socket(CURL* transfer, curl_socket_t socket, int wanted, void* driver, void* unused);
  static int on_timer(CURLM* multi, long milliseconds, void* driver);

  void watch(curl_socket_t socket, int wanted);
  void advance(curl_socket_t socket, int ready);

  Loop& loop_;
  Timer timer_;
  std::map<curl_socket_t, Handle<uv_poll_s>> watches_;
  std::map<CURL*, OnDone> running_;
  CurlOwned<CURLM, curl_multi_cleanup> multi_;  // After the members that its last callbacks use.
  Lifetime lifetime_;
};

}  // namespace sluice
