#include "backend/opencl/search/self_test.h"

#include <algorithm>

#include "backend/opencl/programs/crash_marker.h"
#include "base/progress.h"
#include "base/text.h"

namespace sluice::opencl {
namespace {

// The ladder of ever safer ways to run an algorithm.
class Attempt {
 public:
  explicit Attempt(const SearcherRequest& request)
      : request_(request), device_(request.device), wanted_(request.wanted) {}

  std::unique_ptr<Searcher> open() {
    const Log& log = request_.log;
    Plan plan = make_plan(device_, request_.algorithm, wanted_, log);
    plan.shrink(request_.failures);
    plainest_ = plan.kernel == &family_of(request_.algorithm).kernels.front();
    cached_ = false;
    log.info("{}: {}{}", request_.algorithm.name, plan.summary(),
             device_.tuned.contains(request_.algorithm.name) ? " (tuned)" : "");
    BuildControl build_control = request_.build_control;
    build_control.stop = &request_.stop;
    auto searcher = std::make_unique<Searcher>(
        std::make_unique<GpuContext>(device_, request_.cache, cache_use_, log), request_.algorithm, plan,
        request_.height.value_or(request_.algorithm.known_answer.height), build_control);
    cached_ = searcher->gpu().used_cached_program();
    // Some drivers compile only at the first launch.
    const CrashMarker marker(device_, describe(plan));
    const Progress progress(log, "running the self-test");
    self_test(*searcher, std::min(plan.batch_size(), plan.hashes_in_group()), request_.height, request_.stop);
    log.info("{} passed its self-test in {}", request_.algorithm.name, format_duration(progress.elapsed()));
    return searcher;
  }

  void limit_work_groups(std::size_t limit) { device_.max_work_group = limit; }

  // Returns false on the last rung.
  bool step_down(const std::exception& error) {
    std::string next;
    if (cached_) {
      cache_use_ = CacheUse::refresh;
      next = "a fresh build in place of the cached one";
    } else if (device_.fast_path != FastPath::none) {
      device_.fast_path = FastPath::none;
      next = "portable code in place of the fast path";
    } else if (!plainest_ && !wanted_.kernel) {
      wanted_.kernel = family_of(request_.algorithm).kernels.front().name;
      next = "the kernel " + *wanted_.kernel;
    } else {
      return false;
    }
    request_.log.write_lines(Level::warning, error.what());
    request_.log.warning("trying {}", next);
    return true;
  }

 private:
  std::string describe(const Plan& plan) const {
    return fmt::format("first running the {} kernel of {}{}", plan.kernel->name, request_.algorithm.name,
                       plan.fast_path == FastPath::none ? "" : " with its fast path");
  }

  const SearcherRequest& request_;
  Device device_;
  KernelSettings wanted_;
  CacheUse cache_use_ = CacheUse::normal;
  bool cached_ = false;
  bool plainest_ = false;
};

}  // namespace

void self_test(Searcher& searcher, std::uint32_t hashes, std::optional<std::uint64_t> height,
               const Stop& stop) {
  const Algorithm& algorithm = searcher.algorithm();
  const KnownAnswer& known = algorithm.known_answer;
  Bytes input = from_hex(known.input).value();
  if (!height || !algorithm.needs_height) height = known.height;
  const Hash expected = height == known.height && !known.hash.empty()
                            ? hash_from_hex(known.hash).value()
                            : searcher.hash_on_cpu(input, *height).hash;
  // Kernels count nonces modulo the size of their field, so the batch may begin below zero.
  const std::uint32_t last = hashes - 1;
  algorithm.nonce.write(input, algorithm.nonce.read(input) - last);

  const std::uint64_t target = Target::from_number(expected, algorithm.hash_order).top_bits();
  const BatchResult result = searcher.run(
      {.input = input, .height = *height, .count = hashes, .target = target, .probe = last}, stop);
  const auto fail = [&](std::string_view how) {
    throw WrongAnswer(fmt::format("{} failed its self-test: {}", algorithm.name, how));
  };
  if (!result.probe) fail("the kernel gave no result");
  if (result.probe->digest.hash != expected) {
    fail(fmt::format("it gave {} in place of {}", to_hex(result.probe->digest.hash), to_hex(expected)));
  }
  if (result.overflow == 0 && std::ranges::count(result.found, last, &Found::index) != 1) {
    fail("the search missed a hash that meets its target");
  }
}

std::unique_ptr<Searcher> open_searcher(const SearcherRequest& request) {
  for (Attempt attempt(request);;) {
    try {
      return attempt.open();
    } catch (const WorkGroupTooLarge& error) {
      request.log.info("{}", error.what());
      attempt.limit_work_groups(error.limit);
    } catch (const BuildError& error) {
      if (!attempt.step_down(error)) throw;
    } catch (const ClError& error) {
      // Some drivers refuse a cached binary, or a kernel that is too much for them, only when it is used.
      // Without the fast path, a table also keeps to the size of buffer that the driver names.
      const bool is_refusal = error.code() == CL_INVALID_PROGRAM_EXECUTABLE ||
                              error.code() == CL_INVALID_KERNEL_NAME ||
                              error.code() == CL_INVALID_BUFFER_SIZE || request.failures > 1;
      if (!is_refusal || !attempt.step_down(error)) throw;
    } catch (const WrongAnswer& error) {
      if (!attempt.step_down(error)) throw;
    }
  }
}

std::unique_ptr<Searcher> open_small_searcher(SearcherRequest request) {
  KernelSettings& wanted = request.wanted;
  if (!wanted.intensity)
    wanted.intensity = make_plan(request.device, request.algorithm, wanted, Log()).worksize;
  return open_searcher(request);
}

}  // namespace sluice::opencl
