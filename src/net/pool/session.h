#pragma once

#include <functional>
#include <string>

#include "base/clock.h"
#include "net/io/stream.h"
#include "net/protocols/common/redirect.h"
#include "work/job.h"

namespace sluice {

struct ShareResult {
  Share share;
  bool accepted = false;
  std::string reason;  // Of a rejection.
  Seconds latency{};
};

// All come from the loop, never from within a call to the session. Each may destroy the session.
struct SessionEvents {
  std::function<void(Job)> on_job;
  std::function<void(const ShareResult&)> on_result;
  std::function<void(const Redirect&)> on_redirect;
  std::function<void(const std::string& reason)> on_failure;  // Must destroy it.
};

// One attempt to work for one pool, from connecting until the first failure.
class Session {
 public:
  virtual ~Session() = default;

  // For a job of this session. False if it is not sent: the pool is too far behind, or a node has no use for
  // it.
  virtual bool submit(const Share& share) = 0;

  virtual std::size_t unanswered_shares() const = 0;
  virtual PeerInfo peer() const { return {}; }
  // Connected, but not logged in.
  virtual bool is_logging_in() const { return false; }
  virtual void report_rate(double /*hashes_per_second*/) {}
};

}  // namespace sluice
