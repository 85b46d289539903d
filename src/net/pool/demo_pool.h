#pragma once

#include <cstdint>
#include <map>
#include <memory>

#include "base/log.h"
#include "net/io/layer.h"
#include "net/io/loop.h"
#include "net/io/socket.h"
#include "net/pool/share_validator.h"
#include "settings/pool.h"

namespace sluice {

// A pool on 127.0.0.1, over real TCP, which makes up jobs and recomputes every share.
class DemoPool {
 public:
  struct PoolStats {
    std::uint64_t accepted = 0;
    std::uint64_t stale = 0;  // Valid, but for a job that had just been replaced.
    std::uint64_t invalid = 0;
  };

  // The height rises with each job, once a miner has connected.
  DemoPool(Loop& loop, const Algorithm& algorithm, const Log& log,
           const std::optional<std::string>& dialect = {}, std::uint64_t first_height = 1);

  // What a miner needs to log in.
  PoolSettings settings() const;

  // Pushes a new job of this difficulty at once. The default is 256.
  void set_hashes_per_share(double hashes);

  // The default is 10 s.
  void set_job_interval(Seconds interval);

  PoolStats stats() const { return stats_; }

 private:
  using MinerId = std::uint64_t;
  struct Miner {
    std::unique_ptr<Stream> stream;
    LineSplitter lines;
    bool logged_in = false;
  };

  void push_job();
  void accept_miner();
  void receive(MinerId id, std::string_view bytes);
  void answer(MinerId id, const SubmittedShare& share, const ShareVerdict& verdict);
  void send(MinerId id, const std::vector<Json>& messages);

  const Algorithm& algorithm_;
  Log log_;
  std::string dialect_key_;
  std::unique_ptr<DemoDialect> dialect_;
  ShareValidator validator_;
  PoolStats stats_;
  double hashes_per_share_ = 256;
  Seconds job_interval_{10};
  std::uint64_t height_;
  Timer job_timer_;
  MinerId miners_seen_ = 0;
  std::map<MinerId, Miner> miners_;
  Listener listener_;
};

}  // namespace sluice
