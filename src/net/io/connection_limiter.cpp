#include "net/io/connection_limiter.h"

#include <algorithm>
#include <utility>

#include "platform/network.h"

namespace sluice {

ConnectionLimiter::ConnectionLimiter(Seconds request_time)
    : ticker_(request_time / 10, [this, request_time](const Stop&) {
        const std::scoped_lock lock(mutex_);
        while (!callers_.empty() && since(callers_.front().since) > request_time) cut(callers_.begin());
      }) {}

void ConnectionLimiter::add(std::uintptr_t socket, const std::string& address) {
  const std::scoped_lock lock(mutex_);
  if (std::cmp_equal(std::ranges::count(callers_, address, &Caller::address), most_of_one_address))
    cut(std::ranges::find(callers_, address, &Caller::address));
  if (callers_.size() == most) cut(callers_.begin());
  callers_.push_back({socket, address});
}

void ConnectionLimiter::renew(std::uintptr_t socket) {
  const std::scoped_lock lock(mutex_);
  const auto caller = std::ranges::find(callers_, socket, &Caller::socket);
  if (caller == callers_.end()) return;
  caller->since = Clock::now();
  callers_.splice(callers_.end(), callers_, caller);
}

void ConnectionLimiter::remove(std::uintptr_t socket) {
  const std::scoped_lock lock(mutex_);
  callers_.remove_if([&](const Caller& it) { return it.socket == socket; });
}

void ConnectionLimiter::cut(std::list<Caller>::iterator caller) {
  cut_connection(caller->socket);
  callers_.erase(caller);
}

}  // namespace sluice
