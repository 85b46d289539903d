// `self-test --answers`. One hash leaves most of a GPU idle, so many algorithms and epochs run at once.
#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <future>
#include <map>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "app/commands.h"
#include "backend/opencl/driver/memory_budget.h"
#include "backend/opencl/search/self_test.h"
#include "base/json.h"
#include "platform/files.h"

namespace sluice {
namespace {

struct Answer {
  Bytes input;
  std::uint64_t height = 0;
  Bytes hash;
  std::optional<Hash> mix;

  bool is_met_by(const Digest& digest) const {
    Bytes whole(digest.hash.begin(), digest.hash.end());
    // A hash of 64 bytes goes on in the mix.
    if (digest.mix && hash.size() > whole.size())
      whole.insert(whole.end(), digest.mix->begin(), digest.mix->end());
    return whole == hash && (!mix || !digest.mix || mix == digest.mix);
  }
};

// By algorithm and the size of its DAG.
using AnswerGroups = std::map<std::pair<const Algorithm*, std::uint64_t>, std::vector<Answer>>;

AnswerGroups read_answers(const std::string& path, const std::vector<const Algorithm*>& chosen) {
  const auto text = read_file(path);
  if (!text) throw UsageError(fmt::format("--answers: {} cannot be read", path));
  AnswerGroups groups;
  try {
    const Json list = Json::parse(*text, Json::Syntax::relaxed);
    for (std::size_t i = 0; i < list.items().size(); ++i) {
      const Json& item = list[i];
      const Algorithm* algorithm = find_algorithm(item["algo"].string().value_or(""));
      const auto input = from_hex(item["input"].string().value_or("")),
                 hash = from_hex(item["hash"].string().value_or("?"));
      const std::uint64_t height = item["height"].unsigned_integer().value_or(0);
      if (!algorithm || !input || !hash || input->size() < algorithm->min_input ||
          input->size() > algorithm->max_input || height > algorithm->max_height) {
        throw UsageError(fmt::format(
            "--answers: entry {} of {} needs an algo, an input and a height that suit it, and a hash", i + 1,
            path));
      }
      if (std::ranges::count(chosen, algorithm) == 0) continue;
      groups[{algorithm, algorithm->memory_needed(height)}].push_back(
          {*input, height, *hash, hash_from_hex(item["mix"].string().value_or(""))});
    }
  } catch (const JsonError& error) {
    throw UsageError(fmt::format("--answers: {} is not JSON: {}", path, error.what()));
  }
  if (groups.empty()) throw UsageError(fmt::format("--answers: {} lists none to check here", path));
  return groups;
}

class AnswerSweep {
 public:
  AnswerSweep(const App& app, const opencl::Device& device)
      : app_(app),
        device_(device),
        log_(app.log.named(device.label())),
        cache_(app.config().devices, app.log) {}

  bool run(const AnswerGroups& groups) {
    // No coin is near it, and it would take long to build.
    constexpr std::uint64_t largest_dag = 32ULL << 30;
    const std::uint64_t memory = opencl::memory_budget(device_).most;
    const unsigned most_threads = device_.is_gpu ? 2 * std::max(std::thread::hardware_concurrency(), 1U) : 1;
    std::size_t total = 0, left_out = 0;
    std::vector<std::future<void>> threads;
    for (const auto& group : groups) {
      const std::uint64_t needed = group.first.second;
      const bool fits = needed <= std::min(memory, largest_dag);
      (fits ? total : left_out) += group.second.size();
      if (!fits) continue;
      std::unique_lock lock(mutex_);
      ended_.wait(
          lock, [&] { return running_ == 0 || (running_ < most_threads && taken_ + needed <= memory / 2); });
      if (app_.shutdown.stop().requested()) throw Interrupted();
      ++running_;
      taken_ += needed;
      threads.push_back(std::async(std::launch::async, [this, &group, needed] {
        check(*group.first.first, group.second);
        const std::scoped_lock held(mutex_);
        --running_;
        taken_ -= needed;
        ended_.notify_one();
      }));
    }
    threads.clear();
    print_result(fmt::format("{}: {} of {} known answers are right{}\n", device_.label(), right_.load(),
                             total,
                             left_out > 0 ? fmt::format("; {} more need too large a DAG", left_out) : ""));
    return right_ == total;
  }

 private:
  void check(const Algorithm& algorithm, const std::vector<Answer>& answers) try {
    const auto searcher =
        opencl::open_searcher(gpu_, std::make_shared<opencl::DagCache>(light_caches_),
                              opencl::for_single_hashes(app_.request_for(device_, algorithm)),
                              answers.front().height, app_.shutdown.stop());
    for (const Answer& answer : answers) {
      const auto probe =
          searcher->run({.input = answer.input, .height = answer.height}, app_.shutdown.stop()).probe;
      if (probe && answer.is_met_by(probe->digest)) {
        ++right_;
      } else {
        log_.error("{} at height {} does not give {}", algorithm.name, answer.height, to_hex(answer.hash));
      }
    }
  } catch (const Interrupted&) {
    // They count as not right.
  } catch (const std::exception& error) {
    log_.write_lines(Level::error, fmt::format("{}: {}", algorithm.name, error.what()));
  }

  const App& app_;
  const opencl::Device& device_;
  Log log_;
  opencl::ProgramCache cache_;
  opencl::GpuContext gpu_{device_, cache_, opencl::CacheUse::normal, log_};
  std::shared_ptr<ethash::LightCaches> light_caches_ = opencl::light_caches_for(app_.config().devices);
  std::atomic<std::size_t> right_{0};
  std::mutex mutex_;
  std::condition_variable ended_;
  unsigned running_ = 0;
  std::uint64_t taken_ = 0;
};

}  // namespace

ExitStatus check_answers(const App& app, const std::string& path) {
  const std::vector<opencl::Device> devices = app.open_devices();
  const AnswerGroups groups = read_answers(path, app.chosen_algorithms(devices));
  bool all_right = true;
  for (const opencl::Device& device : devices) all_right &= AnswerSweep(app, device).run(groups);
  return all_right ? ExitStatus::done : ExitStatus::failure;
}

}  // namespace sluice
