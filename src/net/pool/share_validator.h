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

// Recomputes claimed shares off the loop, one at a time, each against the job that it names.
class ShareValidator {
 public:
  using OnVerdict = std::function<void(const ShareVerdict&)>;

  ShareValidator(Loop& loop, const Algorithm& algorithm);

  // Good shares that arrive for earlier jobs from now on are stale.
  void start_job(Job job);
  const Job& current_job() const { return jobs_.back().job; }

  void validate(const Claim& claim, OnVerdict on_verdict);

 private:
  struct KnownJob {
    Job job;
    std::set<Hash> claimed;  // The SHA-256 of each share's input.
  };
  struct Case {
    std::function<ShareVerdict(Hasher&)> examine;
    OnVerdict on_verdict;
  };

  void hear_first_case();

  Loop& loop_;
  std::shared_ptr<Hasher> hasher_;  // Shared with the background work, which may outlive the judge.
  std::deque<KnownJob> jobs_;       // The newest last.
  std::deque<Case> cases_;          // The first is being heard.
  Lifetime lifetime_;
};

}  // namespace sluice
