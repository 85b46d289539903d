// Pools, proxies and nodes that bend their protocol, and lists of pools that change.
#include <fmt/format.h>

#include <cstdlib>

#include "base/text.h"
#include "net/net_fixture.h"
#include "support/environment.h"
#include "support/temporary_folder.h"

namespace sluice::test {
namespace {

using namespace std::string_literals;

bool is_call(const Json& request, std::string_view method) {
  return request["method"].string() == method;
}

PoolSettings with_algorithm(const ScriptedPool& pool, std::string_view name) {
  PoolSettings settings = pool.settings();
  settings.algorithm = find_algorithm(name);
  return settings;
}

// Like open-etc-pool, it counts each method that it does not know against the miner.
class ProxyPool : public ScriptedPool {
 public:
  explicit ProxyPool(Loop& loop) : ScriptedPool(loop) {
    script = [this](const Json& request) {
      if (is_call(request, "eth_getWork")) return reply(request, work());
      if (is_call(request, "eth_submitLogin")) return reply(request, true);
      if (is_call(request, "eth_submitWork")) return reply(request, pays);
      ++strikes;
      reply(request, nullptr, Json::object({{"code", -3}, {"message", "Method not found"}}));
    };
  }

  Json work() const {
    return Json::array(
        {fmt::format("{:064x}", block), std::string(64, '0'), "0xff", fmt::format("0x{:x}", block)});
  }
  void push(const Json& list) { reply(Json::object().add("id", 0), list); }
  void push_next_block() {
    ++block;
    push(work());
  }

  int block = 1;
  int strikes = 0;
  bool pays = true;
};

class OddPools : public Net {
 public:
  OddPools() { test::set_variable(test::cache_home, cache_.path().string().c_str()); }
  ~OddPools() override { test::set_variable(test::cache_home, usual_cache_.c_str()); }

 protected:
  // Until the pool has been called so often.
  void run_until_called(const ScriptedPool& pool, int count) {
    run_until([&] { return pool.calls >= count; });
  }

 private:
  TemporaryFolder cache_;
  std::string usual_cache_ = std::getenv(test::cache_home) ? std::getenv(test::cache_home) : "";
};

TEST_F(OddPools, TheDialectThatWorkedIsKeptOverFailedLoginsAndRestarts) {
  ProxyPool pool(loop);
  start({with_algorithm(pool, "etchash-mini")});
  run_until_jobs(1);
  EXPECT_EQ(pool.strikes, 1);
  EXPECT_TRUE(changes.empty());

  pool.is_down = true;
  pool.hang_up();
  run_until_called(pool, 3);
  pool.is_down = false;
  run_until_jobs(2);
  start({with_algorithm(pool, "etchash-mini")});
  run_until_jobs(3);
  EXPECT_EQ(pool.strikes, 1);
}

TEST_F(OddPools, ARigsNameThatCannotBeSentGetsAWarning) {
  for (const std::string_view user : {"0xab", "0xab.rig1", "me@mail.example", "0xab.shed"}) {
    ProxyPool pool(loop);
    PoolSettings settings = with_algorithm(pool, "etchash-mini");
    settings.user = user;
    settings.worker_id = "rig1";
    start({settings});
    run_until_jobs(jobs.size() + 1);
    EXPECT_EQ(log.has("name rig1 is not sent"), user == "0xab.shed") << user;
    client.reset();
  }
}

TEST_F(OddPools, ARefusedRateReportIsNotSentAgain) {
  ProxyPool pool(loop);
  start({with_algorithm(pool, "etchash-mini")});
  for (std::size_t connection = 1; connection <= 2; ++connection) {
    run_until_jobs(connection);
    for (int minute = 0; minute < 5; ++minute) {
      client->report_hashrate(1000);
      const std::size_t answered = results.size();
      client->submit({.job = jobs.back()});
      run_until([&] { return results.size() > answered; });
    }
    pool.hang_up();
  }
  EXPECT_EQ(pool.requests["eth_submitHashrate"], 1);
}

TEST_F(OddPools, ARefusedWalletIsNoReasonToTryAnotherDialectNorIsABusyPool) {
  for (const bool says_why : {true, false}) {
    ScriptedPool pool(loop);
    pool.script = [&](const Json& request) {
      if (pool.calls == 2) return pool.reply(request, nullptr, "Too many connections");
      if (is_call(request, "mining.subscribe")) return pool.reply(request, Json::array({nullptr, "07c3"}));
      says_why ? pool.reply(request, nullptr, "Invalid login") : pool.hang_up();
    };
    start({with_algorithm(pool, "etchash-mini")});
    run_until([&] { return pool.requests["mining.authorize"] == 3; });
    EXPECT_EQ(pool.requests["eth_submitLogin"], 0);
    client.reset();
  }
}

TEST_F(OddPools, OneThatPushesNothingIsAskedForWorkWhileSharesFlow) {
  ProxyPool pool(loop);
  start({with_algorithm(pool, "etchash-mini")});
  run_until_jobs(1);
  ++pool.block;
  Timer finds(loop);
  finds.every(Seconds(0.1), [&] { client->submit({.job = jobs.back()}); });
  run_until_jobs(2);
  EXPECT_NE(jobs[1]->input, jobs[0]->input);
}

TEST_F(OddPools, LateFindsGoToOneThatPaysForThemAndARefusalIsThenStale) {
  ProxyPool pool(loop);
  pool.pays = false;
  start({with_algorithm(pool, "etchash-mini")});
  run_until_jobs(1);
  for (int i = 0; i < 3; ++i) pool.push_next_block();
  run_until_jobs(4);
  EXPECT_FALSE(client->submit({.job = jobs[0]}));
  // However many they are, they say nothing against the pool.
  for (unsigned i = 0; i < 2 * PoolHealth::max_rejections; ++i) EXPECT_TRUE(client->submit({.job = jobs[1]}));
  EXPECT_TRUE(client->submit({.job = jobs[3]}));
  run_until([&] { return results.size() > 2 * PoolHealth::max_rejections; });
  EXPECT_TRUE(results.front().stale);
  EXPECT_FALSE(results.back().stale || results.back().accepted);
  EXPECT_EQ(idles, 0);
}

TEST_F(OddPools, OneThatPaysForNothingIsLeftForAsLongAsAnotherWorks) {
  for (const bool refuses : {false, true}) {
    ScriptedPool bad(loop);
    ScriptedPool backup(loop);
    bad.script = [&](const Json& request) {
      if (is_call(request, "login")) return bad.send(bad.greeting);
      if (refuses) bad.reply(request, nullptr, "Low difficulty share");
    };
    jobs.clear();
    start({bad.settings(), backup.settings()}, Seconds(refuses ? 60 : 1));
    run_until_jobs(1);
    network.retry_pause = Seconds(0.2);
    client->reconfigure(network);
    for (unsigned i = 0; i < PoolHealth::max_rejections; ++i) client->submit({.job = client->job()});
    run_until([&] { return client->status().rank == 1; });
    EXPECT_TRUE(
        log.has(refuses ? "rejected 10 shares in a row, the last with \"Low" : "no answer to a share"));

    const int calls_so_far = bad.calls;
    const auto left = Clock::now();
    run_until([&] { return since(left) > 3 * network.retry_pause; });
    EXPECT_TRUE(bad.calls == calls_so_far || since(left) > 12 * network.retry_pause);
    backup.is_down = true;
    backup.hang_up();
    run_until_called(bad, calls_so_far + 1);
    client.reset();
  }
}

TEST_F(OddPools, OneThatCallsEveryShareStaleIsLeft) {
  ScriptedPool stuck(loop);
  const ScriptedPool backup(loop);
  stuck.script = [&](const Json& request) {
    is_call(request, "login") ? stuck.send(stuck.greeting) : stuck.reply(request, nullptr, "Job not found");
  };
  start({stuck.settings(), backup.settings()}, Seconds(1));
  Timer finds(loop);
  finds.every(Seconds(0.02), [&] { client->job() && client->submit({.job = client->job()}); });
  run_until([&] { return log.has("the last with \"Job not found\"") && client->status().rank == 1; });
}

TEST_F(OddPools, OneThatHangsUpAfterEachJobDoesNotDropTheBackup) {
  ScriptedPool flapping(loop);
  const ScriptedPool backup(loop);
  flapping.is_down = true;
  start({flapping.settings(), backup.settings()});
  run_until_jobs(1);
  flapping.is_down = false;
  flapping.greeting += "[]\n";
  run_until([&] { return flapping.requests["login"] >= 3; });
  EXPECT_EQ(jobs.size(), 1U);
  EXPECT_EQ(backup.calls, 1);
}

TEST_F(OddPools, ABanIsWaitedOut) {
  ScriptedPool pool(loop);
  const auto end = std::chrono::system_clock::now().time_since_epoch() + std::chrono::hours(5);
  pool.script = [&](const Json&) {
    pool.send(fmt::format(R"({{"id":1,"method":"mining.disconnect","body":{{"bannedUntil":{}}}}})",
                          end / std::chrono::milliseconds(1)) +
              '\n');
  };
  start({with_algorithm(pool, "fishhash-mini")});
  run_until_logged("retry in " + format_duration(Seconds(3600)));
  EXPECT_FALSE(log.has("wallet"));
}

TEST_F(OddPools, OneWithNoWorkKeepsItsConnectionWhileTheBackupServes) {
  ProxyPool pool(loop);
  const ScriptedPool backup(loop);
  start({with_algorithm(pool, "progpowz-mini"), backup.settings()});
  run_until_jobs(1);
  pool.push(Json::array());
  pool.script = [](const Json&) {};
  run_until_jobs(2);
  EXPECT_EQ(idles, 1);
  EXPECT_EQ(client->status().rank, 1U);
  EXPECT_FALSE(client->submit({.job = jobs[0]}));
  pool.push_next_block();
  run_until([&] { return jobs.size() == 3 && !backup.has_caller(); });
  EXPECT_EQ(pool.calls, 1);
}

TEST_F(OddPools, AFailedLoginNamesItsLikelyCause) {
  const auto error = [](const char* text) { return R"({"id":1,"error":{"message":")"s + text + "\"}}\n"; };
  for (const auto& [answer, wanted, unwanted] : std::vector<std::array<std::string, 3>>{
           {"\x15\x03\x01\x00\x02\x02\x46"s, "this is a TLS port", "--coin"},
           {"", "hung up. If this is a TLS port, add --tls", "wallet"},
           {error("Method not found"), "No coin is named, so the Webchain dialect was tried", "wallet"},
           {error("Invalid login"), "\"Invalid login\". Check the wallet", "--coin"},
           {"HTTP/1.1 400 Bad Request\r\n", "add --daemon", "wallet"}}) {
    ScriptedPool pool(loop);
    pool.greeting = answer;
    pool.is_down = answer.empty();
    changes.clear();
    start({pool.settings()});
    run_until([&] { return !changes.empty(); });
    EXPECT_NE(changes[0].text.find(wanted), std::string::npos) << changes[0].text;
    EXPECT_EQ(changes[0].text.find(unwanted), std::string::npos) << changes[0].text;
    client.reset();
  }
}

TEST_F(OddPools, ADropAfterARedirectIsOneFailureAndRedirectsAloneBringInTheBackup) {
  ScriptedPool pool(loop);
  const ScriptedPool backup(loop);
  const std::string redirect = R"({"method":"client.reconnect","params":[]})"s + '\n';
  std::function<void()> treat_caller = [&] {
    pool.calls == 2 ? pool.hang_up() : pool.send(pool.calls == 1 ? redirect : "");
  };
  pool.script = [&](const Json&) { treat_caller(); };
  start({with_algorithm(pool, "sha256d")});
  run_until([&] { return pool.requests["mining.subscribe"] == 3; });
  EXPECT_EQ(client->status().failures, 1U);

  start({with_algorithm(pool, "sha256d"), backup.settings()});
  treat_caller = [&] { pool.send(redirect); };
  run_until_called(backup, 1);
  EXPECT_EQ(client->status().failures, 0U);
}

TEST_F(OddPools, ANewListKeepsTheConnectionThatIsUnchanged) {
  ScriptedPool first(loop);
  const ScriptedPool second(loop);
  start({first.settings(), example_pool()});
  run_until_jobs(1);
  network.pools[1] = second.settings();
  client->reconfigure(network);
  EXPECT_TRUE(client->submit({.job = jobs[0]}));

  // Mining goes on until the pool that is now preferred has a job.
  std::swap(network.pools[0], network.pools[1]);
  client->reconfigure(network);
  EXPECT_EQ(client->job(), jobs[0]);
  run_until([&] { return jobs.size() == 2 && !first.has_caller(); });
  EXPECT_EQ(client->pool_name(), second.settings().address.text());
  EXPECT_EQ(first.calls, 1);

  network.pools[0].password = "another";
  client->reconfigure(network);
  EXPECT_FALSE(client->job());
  run_until_jobs(3);
  client->restart();
  EXPECT_FALSE(client->submit({.job = jobs[2]}));
  run_until_jobs(4);
  EXPECT_EQ(second.calls, 3);
  EXPECT_EQ(client->status().failures + changes.size(), 0U);
}

class OddServers : public Net {
 protected:
  // The first complaint about a server that answers any first bytes with these.
  std::string complaint_about(const std::string& answer,
                              const std::function<PoolSettings(Endpoint)>& settings) {
    std::unique_ptr<Stream> caller;
    bool has_answered = false;
    Listener server(loop, [&] {
      caller = server.accept({.on_data = [&](std::string_view) {
        if (!std::exchange(has_answered, true)) caller->write(answer);
      }});
    });
    changes.clear();
    start({settings(server.address())});
    run_until([&] { return !changes.empty(); });
    client.reset();
    return changes[0].text;
  }
};

TEST_F(OddServers, AProxysMalformedReplyIsNoSuccess) {
  const auto through = [](const Endpoint& proxy) {
    PoolSettings pool = example_pool();
    pool.socks5 = proxy;
    return pool;
  };
  EXPECT_TRUE(complaint_about("\5\0\4\0\0\1\0\0\0\0\0\0"s, through).ends_with("it does not speak SOCKS5"));
  EXPECT_TRUE(complaint_about("\5\0\5\0\0\7\0\0\0\0\0\0"s, through).ends_with("unknown address type 7"));
}

TEST_F(OddServers, ANodesFloodOfNumbersIsRefused) {
  std::string body = "[";
  for (int i = 0; i < 200'000; ++i) body += "1,";
  const auto node = [](Endpoint address) {
    PoolSettings pool = example_pool(std::move(address));
    pool.daemon = true;
    return pool;
  };
  EXPECT_TRUE(
      complaint_about(fmt::format("HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n{}", body.size(), body), node)
          .find("more than 100000 values") != std::string::npos);
}

}  // namespace
}  // namespace sluice::test
