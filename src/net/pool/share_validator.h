#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <set>
#include <string_view>

#include "net/io/loop.h"
#include "net/protocols/common/demo_dialect.h"

namespace sluice {

struct ShareVerdict {
  enum class Kind { accepted, stale, invalid };
  Kind kind = Kind::accepted;
  std::string_view reason;
};

// Recomputes the demo pool's shares off the loop, one at a time, each against the job that it names.
class ShareValidator {
 public:
  using OnVerdict = std::function<void(const ShareVerdict&)>;

  ShareValidator(Loop& loop, const Algorithm& algorithm);

  // Valid shares that arrive for earlier jobs from now on are stale.
  void start_job(Job job);
  const Job& current_job() const { return jobs_.back().job; }

  void validate(const SubmittedShare& share, OnVerdict on_verdict);

 private:
  struct KnownJob {
    Job job;
    std::set<Hash> seen;  // The SHA-256 of each share's input.
  };
  struct PendingShare {
    std::function<ShareVerdict(Hasher&)> check;
    OnVerdict on_verdict;
  };

  void check_next();

  Loop& loop_;
  std::shared_ptr<Hasher> hasher_;  // Shared with the background work, which may outlive this object.
  std::deque<KnownJob> jobs_;       // The newest last.
  std::deque<PendingShare> queue_;  // The first share is being hashed.
  Lifetime lifetime_;
};

}  // namespace sluice
