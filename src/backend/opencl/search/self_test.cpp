#include "backend/opencl/search/self_test.h"

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace sluice::opencl {
namespace {

std::uint64_t test_height(const Algorithm& algorithm, std::optional<std::uint64_t> height) {
  return height && algorithm.needs_height ? *height : algorithm.known_answer.height;
}

}  // namespace

SelfTest::Question::Question(const Algorithm& of, const Searcher& searcher, std::uint32_t hashes,
                             std::optional<std::uint64_t> height)
    : algorithm(of),
      batch{.input = from_hex(algorithm.known_answer.input).value(),
            .height = test_height(algorithm, height),
            .count = hashes,
            .probe = hashes - 1} {
  const KnownAnswer& known = algorithm.known_answer;
  answer = batch.height == known.height && !known.hash.empty()
               ? hash_from_hex(known.hash).value()
               : searcher.hash_on_cpu(batch.input, batch.height).hash;
  batch.target = Target::from_number(answer, algorithm.hash_order).top_bits();
  // Kernels count nonces modulo the size of their field, so the batch may begin below zero.
  algorithm.nonce.write(batch.input, algorithm.nonce.read(batch.input) - batch.probe);
}

void SelfTest::Question::check(const BatchResult& result) const {
  const auto fail = [&](std::string_view how) {
    throw WrongAnswer(fmt::format("{} failed its self-test: {}", algorithm.name, how));
  };
  if (!result.probe) return fail("the kernel gave no result");
  if (result.probe->digest.hash != answer)
    fail(fmt::format("it gave {} in place of {}", to_hex(result.probe->digest.hash), to_hex(answer)));
  if (result.overflow == 0 && std::ranges::count(result.found, batch.probe, &Found::index) != 1)
    fail("the search missed a hash that meets its target");
}

SelfTest::SelfTest(const Searcher& searcher, std::uint32_t hashes, std::optional<std::uint64_t> height)
    : main_(searcher.algorithm().first(), searcher, hashes, height) {
  if (const Algorithm* const guest = searcher.plan().guest) guest_.emplace(*guest, searcher, 1, std::nullopt);
}

bool SelfTest::check(const Finished& launch) const {
  if (launch.guest) guest_.value().check(launch.guest_result);
  if (launch.result) main_.check(*launch.result);
  return launch.result.has_value();
}

std::unique_ptr<Searcher> SearcherBuilder::advance(std::optional<std::uint64_t> height) {
  try {
    if (!attempt_) start_attempt();
    if (!has_passed(*attempt_, height)) return nullptr;
    return std::move(std::exchange(attempt_, nullptr)->searcher);
  } catch (const WorkGroupTooLarge& error) {
    request_.log.info("{}", error.what());
    request_.device.max_work_group = error.limit;
  } catch (const BuildError& error) {
    if (!fall_back(error)) throw;
  } catch (const ClError& error) {
    // Some drivers refuse a cached binary, or a kernel that is too much for them, only when it is used.
    // Without the fast path, a DAG also keeps to the size of buffer that the driver names.
    const bool is_refusal = error.code() == CL_INVALID_PROGRAM_EXECUTABLE ||
                            error.code() == CL_INVALID_KERNEL_NAME ||
                            error.code() == CL_INVALID_BUFFER_SIZE || request_.failures > 1;
    if (!is_refusal || !fall_back(error)) throw;
  } catch (const WrongAnswer& error) {
    attempt_->searcher->discard_dag();
    if (!fall_back(error)) throw;
  }
  attempt_.reset();
  return nullptr;
}

void SearcherBuilder::start_attempt() {
  const auto& [device, algorithm, wanted, log, failures] = request_;
  Plan plan = make_plan(device, algorithm, wanted, log);
  plan.shrink(failures);
  log.info("{}: {}{}", algorithm.name, plan.summary(),
           device.tuned.contains(algorithm.name) ? " (tuned)" : "");
  attempt_ = std::make_unique<Attempt>(
      std::make_unique<Searcher>(gpu_.with_own_queue(device, cache_use_, log), dags_, algorithm, plan));
  last_progress_ = Clock::now();
}

bool SearcherBuilder::has_passed(Attempt& attempt, std::optional<std::uint64_t> height) {
  Searcher& searcher = *attempt.searcher;
  const std::string_view name = request_.algorithm.name;
  if (!attempt.test) {
    if (dags_->is_building()) last_progress_ = Clock::now();  // The DAG answers for its own waits.
    if (!searcher.move_to(test_height(request_.algorithm, height))) return false;
    const Plan& plan = searcher.plan();
    attempt.first_run.emplace(request_.device,
                              fmt::format("first running the {} kernel of {}{}", plan.kernel->name, name,
                                          plan.fast_path == FastPath::none ? "" : " with its fast path"));
    attempt.progress.emplace(request_.log, "running the self-test");
    attempt.test.emplace(searcher, std::min(plan.batch_size(), plan.hashes_in_group()), height);
    searcher.begin(attempt.test->batch());
  }
  for (const Finished& launch : searcher.collect()) {
    last_progress_ = launch.end;
    if (!attempt.test.value().check(launch)) continue;
    request_.log.info("{} passed its self-test in {}", name,
                      format_duration(attempt.progress.value().elapsed()));
    return true;
  }
  while (searcher.has_batch() && searcher.wants_launch())
    searcher.launch(searcher.room_for_guest(1) ? attempt.test.value().guest() : std::nullopt);
  return false;
}

// False if there is nothing left to try.
bool SearcherBuilder::fall_back(const std::exception& error) {
  if (!attempt_) return false;
  const KernelChoice& plainest = family_of(request_.algorithm).kernels.front();
  std::string next;
  if (attempt_->test && attempt_->searcher->gpu().used_cached_program()) {
    cache_use_ = CacheUse::refresh;
    next = "a fresh build in place of the cached one";
  } else if (attempt_->searcher->plan().guest) {
    request_.wanted.dual_intensity = 0;
    next = fmt::format("{} alone", request_.algorithm.first().name);
  } else if (request_.device.fast_path != FastPath::none) {
    request_.device.fast_path = FastPath::none;
    next = "portable code in place of the fast path";
  } else if (attempt_->searcher->plan().kernel != &plainest && !request_.wanted.kernel) {
    request_.wanted.kernel = plainest.name;
    next = fmt::format("the kernel {}", plainest.name);
  } else {
    return false;
  }
  request_.log.write_lines(Level::warning, error.what());
  request_.log.warning("trying {}", next);
  return true;
}

std::unique_ptr<Searcher> open_searcher(const GpuContext& gpu, const std::shared_ptr<DagCache>& dags,
                                        SearcherRequest request, std::optional<std::uint64_t> height,
                                        const Stop& stop) {
  for (SearcherBuilder builder(gpu, dags, std::move(request));; stop.sleep(builder.poll_delay())) {
    dags->advance();
    if (auto searcher = builder.advance(height)) return searcher;
  }
}

SearcherRequest for_single_hashes(SearcherRequest request) {
  KernelSettings& wanted = request.wanted;
  if (!wanted.intensity)
    wanted.intensity = make_plan(request.device, request.algorithm, wanted, Log()).worksize;
  return request;
}

}  // namespace sluice::opencl
