// No kernel mines before it has given a known answer.
#pragma once

#include "backend/opencl/search/searcher.h"
#include "base/ticker.h"

namespace sluice::opencl {

// A batch of so many `hashes` whose last nonce is the known answer's. Where the hash depends on the height,
// and another is given than the known answer's, the CPU supplies the answer. A pair's guest gives its own
// known answer in each launch.
class SelfTest {
 public:
  SelfTest(const Searcher& searcher, std::uint32_t hashes, std::optional<std::uint64_t> height);

  const Batch& batch() const { return main_.batch; }
  // For each launch that can have one.
  std::optional<Guest> guest() const { return guest_ ? std::optional(Guest{guest_->batch}) : std::nullopt; }
  // True after the last launch. Throws WrongAnswer.
  bool check(const Finished& launch) const;

 private:
  struct Question {
    Question(const Algorithm& of, const Searcher& searcher, std::uint32_t hashes,
             std::optional<std::uint64_t> height);
    void check(const BatchResult& result) const;

    const Algorithm& algorithm;
    Batch batch;
    Hash answer{};
  };

  Question main_;
  std::optional<Question> guest_;
};

struct SearcherRequest {
  Device device;
  const Algorithm& algorithm;
  KernelSettings wanted;
  Log log;
  unsigned failures = 0;  // Of earlier searchers, each of which makes this one smaller.
};

// Compiles a searcher and takes it through its self-test. If that fails, it tries in turn: the source in
// place of a cached binary, a pair's main algorithm alone, portable code in place of the vendor's fast path,
// and the plainest kernel unless the user chose one.
class SearcherBuilder {
 public:
  SearcherBuilder(const GpuContext& gpu, std::shared_ptr<DagCache> dags, SearcherRequest request)
      : gpu_(gpu), dags_(std::move(dags)), request_(std::move(request)) {}

  // Never waits, and returns null until the searcher has passed at this height. Throws the last attempt's
  // error.
  std::unique_ptr<Searcher> advance(std::optional<std::uint64_t> height);
  Seconds poll_delay() const { return attempt_ ? attempt_->searcher->poll_delay() : Seconds{0}; }
  bool is_testing() const { return attempt_ && attempt_->test; }
  // When the compile or the launch that it waits for began.
  Clock::time_point waiting_since() const { return last_progress_; }

 private:
  struct Attempt {
    std::unique_ptr<Searcher> searcher;
    std::optional<SelfTest> test;
    std::optional<CrashMarker> first_run;  // Some drivers compile only at the first launch.
    std::optional<Progress> progress;
  };

  void start_attempt();
  bool has_passed(Attempt& attempt, std::optional<std::uint64_t> height);
  bool fall_back(const std::exception& error);

  const GpuContext& gpu_;
  std::shared_ptr<DagCache> dags_;
  SearcherRequest request_;
  CacheUse cache_use_ = CacheUse::normal;
  std::unique_ptr<Attempt> attempt_;
  Clock::time_point last_progress_ = Clock::now();
};

// The same for a command, which can wait. Throws Interrupted on a stop.
std::unique_ptr<Searcher> open_searcher(const GpuContext& gpu, const std::shared_ptr<DagCache>& dags,
                                        SearcherRequest request, std::optional<std::uint64_t> height,
                                        const Stop& stop);

// With memory for one work-group only, for single hashes: the GPU may be mining meanwhile.
SearcherRequest for_single_hashes(SearcherRequest request);

}  // namespace sluice::opencl
