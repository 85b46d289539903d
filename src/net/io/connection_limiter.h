#pragma once

#include <cstdint>
#include <list>
#include <mutex>
#include <string>

#include "base/clock.h"
#include "base/ticker.h"

namespace sluice {

// A server's open connections. So that slow clients can lock nobody out, a request has only so much time, and
// past a limit the connection that has waited longest makes room for the new one.
class ConnectionLimiter {
 public:
  static constexpr std::size_t most = 96;
  static constexpr std::size_t most_of_one_address = 32;

  explicit ConnectionLimiter(Seconds request_time);

  void add(std::uintptr_t socket, const std::string& address);
  void renew(std::uintptr_t socket);  // Its request has been answered.
  void remove(std::uintptr_t socket);

 private:
  struct Caller {
    std::uintptr_t socket;
    std::string address;
    Clock::time_point since = Clock::now();
  };

  void cut(std::list<Caller>::iterator caller);

  std::mutex mutex_;
  std::list<Caller> callers_;  // The longest waiting first.
  Ticker ticker_;
};

}  // namespace sluice
