// A client, and pools for it on 127.0.0.1.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "net/example.h"
#include "net/io/layer.h"
#include "net/io/socket.h"
#include "net/pool/pool_client.h"
#include "support/recorded_log.h"

namespace sluice::test {

constexpr Seconds moment{0.001};

// Serves its latest caller with fixed words, and answers shares only if told to.
class ScriptedPool {
 public:
  explicit ScriptedPool(Loop& loop) : listener_(loop, [this] { admit(); }) {}

  PoolSettings settings() const { return example_pool(listener_.address()); }
  void send(const std::string& bytes) {
    if (stream_) stream_->write(bytes);
  }
  void reply(const Json& request, const Json& result, const Json& error = {}) {
    send(Json::object({{"id", request["id"]}, {"result", result}, {"error", error}}).text() + '\n');
  }
  void hang_up() { stream_.reset(); }
  bool has_caller() const { return stream_ != nullptr; }

  std::string greeting = login_reply() + '\n';
  bool is_down = false;
  bool answers = false;
  std::function<void(const Json& request)> script;  // If set, it alone answers.
  int calls = 0;
  std::map<std::string, int> requests;  // By method.

 private:
  void admit() {
    ++calls;
    lines_ = {};
    stream_ = listener_.accept({.on_data = [this](std::string_view bytes) { receive(bytes); },
                                .on_closed = [this](const std::string&) { hang_up(); }});
    if (is_down) hang_up();
  }

  void receive(std::string_view bytes) {
    while (const auto line = lines_.next(bytes)) {
      const Json request = Json::parse(*line);
      ++requests[std::string(*request["method"].string())];
      if (script) {
        script(request);
      } else if (request["method"].string() == "login") {
        send(greeting);
      } else if (answers) {
        reply(request, true);
      }
    }
  }

  LineSplitter lines_;
  std::unique_ptr<Stream> stream_;
  Listener listener_;
};

class Net : public testing::Test {
 protected:
  // Whatever a test did, every handle must be closed in the end.
  void TearDown() override {
    client.reset();
    EXPECT_TRUE(loop.close());
  }

  void start(std::vector<PoolSettings> pools, Seconds timeout = Seconds(60)) {
    network = {std::move(pools), 2, moment, timeout};
    client.emplace(loop, network, log.log(),
                   PoolClientEvents{.on_job = [this](const JobPtr& job) { jobs.push_back(job); },
                                    .on_idle = [this] { ++idles; },
                                    .on_result = [this](const ShareResult& it) { results.push_back(it); },
                                    .on_change = [this](const PoolChange& it) { changes.push_back(it); }});
  }

  void run_until(const std::function<bool()>& condition) {
    Timer poll(loop);
    Timer patience(loop);
    poll.every(moment, [&] {
      if (condition()) loop.stop();
    });
    patience.once(Seconds(60), [&] { throw std::runtime_error("gave up waiting:\n" + log.text()); });
    loop.run();
  }

  void run_until_logged(const std::string& words) {
    run_until([&] { return log.has(words); });
  }

  void run_until_jobs(std::size_t count) {
    run_until([&] { return jobs.size() >= count; });
  }

  // The first nonce from `nonce` on whose hash meets the target, or misses it.
  static Share find_share(const JobPtr& job, std::uint64_t nonce, bool good) {
    const auto hasher = job->algorithm->make_hasher(*job->algorithm);
    for (;; ++nonce) {
      const Digest digest = hasher->hash(job->input_for(0, nonce), job->height.value_or(0));
      if (job->target.met_by(digest.hash, job->algorithm->hash_order) == good) return {job, 0, nonce, digest};
    }
  }

  Loop loop;
  NetworkSettings network;
  RecordedLog log;
  std::optional<PoolClient> client;
  std::vector<JobPtr> jobs;
  std::vector<ShareResult> results;
  std::vector<PoolChange> changes;
  int idles = 0;
};

}  // namespace sluice::test
