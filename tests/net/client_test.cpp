// The loop, the client and the demo pool, over real sockets on 127.0.0.1.
#include "net/pool/pool_client.h"

#include <gtest/gtest.h>

#include <thread>

#include "base/errors.h"
#include "net/io/http.h"
#include "net/net_fixture.h"
#include "net/pool/demo_pool.h"
#include "net/protocols/common/limits.h"

namespace sluice::test {
namespace {

TEST_F(Net, OwnersCanBeDestroyedInTheirOwnCallbacks) {
  int calls = 0;
  auto timer = std::make_unique<Timer>(loop);
  auto mailbox = std::make_unique<Mailbox>(loop);
  timer->every(moment, [&] {
    timer.reset();
    ++calls;
  });
  mailbox->post([&] { mailbox.reset(); });
  mailbox->post([&] { ADD_FAILURE() << "the mailbox is gone"; });
  loop.run();
  EXPECT_EQ(calls, 1);
}

TEST_F(Net, ExceptionsComeOutOfRun) {
  loop.run_in_background([] { throw std::range_error("work"); }, [] { ADD_FAILURE(); });
  EXPECT_THROW(loop.run(), std::range_error);
}

TEST_F(Net, TheMailboxKeepsTheOrderOfAnotherThread) {
  Mailbox mailbox(loop);
  int next = 0;
  std::thread sender([&] {
    for (int i = 0; i < 5000; ++i) mailbox.post([&next, i] { EXPECT_EQ(next++, i); });
  });
  run_until([&] { return next == 5000; });
  sender.join();
}

TEST_F(Net, TheClientCanBeDestroyedInMidRead) {
  ScriptedPool pool(loop);
  pool.greeting += job_push(example_job().add("job_id", "second")) + '\n';
  client.emplace(loop, NetworkSettings{{pool.settings()}}, Log(),
                 PoolClientEvents{.on_job = [&](const JobPtr& job) {
                   client.reset();
                   jobs.push_back(job);
                 }});
  run_until([&] { return !client && !pool.has_caller(); });
  EXPECT_EQ(jobs.size(), 1U);
}

TEST_F(Net, ANameIsLookedUp) {
  const ScriptedPool pool(loop);
  start({example_pool({"localhost", pool.settings().address.port})});
  run_until_jobs(1);
  EXPECT_EQ(client->pool_name(), "localhost:" + std::to_string(pool.settings().address.port));
}

TEST_F(Net, OnlyANewJobVoidsTheOldOne) {
  ScriptedPool pool(loop);
  pool.greeting += job_push(example_job()) + '\n' + R"({"error":"marker"})" + '\n';
  start({pool.settings()});
  run_until_logged("marker");
  ASSERT_EQ(jobs.size(), 1U);
  EXPECT_TRUE(client->submit({.job = jobs[0]}));

  pool.send(job_push(example_job().add("job_id", "second")) + '\n');
  run_until_jobs(2);
  EXPECT_FALSE(client->submit({.job = jobs[0]}));
  EXPECT_EQ(jobs[0]->nonces, jobs[1]->nonces);
}

TEST_F(Net, AJobMustFollowTheLogin) {
  ScriptedPool pool(loop);
  pool.greeting = login_reply(nullptr) + '\n';
  start({pool.settings()}, Seconds(0.1));
  run_until_logged("no job followed the login");
}

TEST_F(Net, KeepalivesAreNoSharesAndExposeADeadPeer) {
  ScriptedPool pool(loop);
  pool.answers = true;
  PoolSettings settings = pool.settings();
  settings.keepalive = Seconds(0.01);
  start({settings}, Seconds(0.2));
  run_until([&] { return pool.requests["keepalived"] >= 3; });
  EXPECT_TRUE(results.empty());
  pool.answers = false;
  run_until_logged("no answer to a keepalive");
  EXPECT_GE(idles, 1);
}

TEST_F(Net, AFloodOfLinesEndsTheConnection) {
  ScriptedPool pool(loop);
  pool.greeting += std::string(100'000, '\n');
  start({pool.settings()});
  run_until_logged("lines a second");
}

TEST_F(Net, AnswersToSharesAreNoFloodButTheBacklogIsBounded) {
  ScriptedPool pool(loop);
  pool.answers = true;
  start({pool.settings()});
  run_until_jobs(1);
  std::size_t sent = 0;
  while (client->submit({.job = jobs[0], .nonce = sent})) ++sent;
  EXPECT_EQ(sent, limits::unanswered_shares);
  run_until([&] { return results.size() == sent; });
  EXPECT_EQ(results.back().share.nonce, sent - 1);
  EXPECT_EQ(pool.calls, 1);
}

TEST_F(Net, APeerThatNeverReadsIsGivenUp) {
  std::unique_ptr<Stream> server;
  std::string reason;
  Listener listener(loop, [&] { server = listener.accept({}); });
  std::unique_ptr<Stream> stream;
  const auto write_without_pause = [&] {
    for (int i = 0; i < 1024; ++i) stream->write(std::string(64 << 10, 'a'));
  };
  stream =
      connect_tcp(loop, listener.address(), Seconds(60),
                  {.on_open = write_without_pause, .on_closed = [&](const std::string& it) { reason = it; }});
  run_until([&] { return !reason.empty(); });
  EXPECT_EQ(reason, "the other side has stopped reading");
}

TEST_F(Net, FailsOverAndReturnsWithoutMixingUpShares) {
  ScriptedPool preferred(loop);
  ScriptedPool backup(loop);
  start({preferred.settings(), backup.settings()});
  run_until_jobs(1);
  EXPECT_EQ(backup.calls, 0);

  EXPECT_TRUE(client->submit({.job = jobs[0]}));
  preferred.is_down = true;
  preferred.hang_up();
  run_until_jobs(2);
  EXPECT_EQ(idles, 1);
  EXPECT_TRUE(log.has("1 share got no answer"));
  EXPECT_EQ(client->pool_name(), backup.settings().address.text());
  EXPECT_FALSE(client->submit({.job = jobs[0]}));

  preferred.is_down = false;
  run_until([&] { return jobs.size() == 3 && !backup.has_caller(); });
  EXPECT_EQ(client->pool_name(), preferred.settings().address.text());
  EXPECT_FALSE(client->submit({.job = jobs[1]}));
  EXPECT_EQ(backup.requests["submit"] + preferred.requests["submit"], 0);

  using Kind = PoolChange::Kind;
  std::vector<std::pair<PoolChange::Kind, std::string>> told;
  told.reserve(changes.size());
  for (const PoolChange& change : changes) told.emplace_back(change.kind, change.pool);
  EXPECT_EQ(told,
            (decltype(told){
                {Kind::down, jobs[0]->pool}, {Kind::backup, jobs[1]->pool}, {Kind::up, jobs[0]->pool}}));
  EXPECT_EQ(jobs[1]->pool, backup.settings().address.text());
}

TEST_F(Net, APoolThatOnlyGivesBadJobsBringsInTheBackup) {
  ScriptedPool preferred(loop);
  const ScriptedPool backup(loop);
  preferred.greeting += "[]\n";
  start({preferred.settings(), backup.settings()});
  run_until([&] { return backup.calls > 0; });
  run_until([&] { return preferred.calls >= 2 && client->status().rank == 1; });
}

TEST_F(Net, ALostSessionIsCountedAndThenRenewed) {
  ScriptedPool pool(loop);
  PoolSettings settings = pool.settings();
  settings.user = "alice";
  pool.greeting = login_reply(example_job().add("algo", "cn/0").add("blob", std::string(152, '0'))) + '\n';
  start({settings});
  run_until_jobs(1);
  EXPECT_TRUE(client->submit({.job = jobs[0]}));
  pool.send(R"({"id":2,"error":{"code":-1,"message":"Unauthenticated"}})" + std::string("\n"));
  run_until_jobs(2);
  ASSERT_EQ(results.size(), 1U);
  EXPECT_FALSE(results[0].accepted);
  EXPECT_EQ(pool.calls, 2);
}

TEST_F(Net, AnHttpClientCanBeDestroyedWithRequestsUnderWay) {
  std::vector<std::unique_ptr<Stream>> callers;
  int requests = 0;
  const auto answer_only_the_second = [&](std::string_view) {
    if (++requests == 2) callers.back()->write("HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n{}");
  };
  Listener listener(loop, [&] { callers.push_back(listener.accept({.on_data = answer_only_the_second})); });
  auto http = make_http_client(loop, {"localhost", listener.address().port}, std::nullopt, Seconds(60));
  http->send({"/"}, [](const HttpReply& reply) { ADD_FAILURE() << reply.error; });
  run_until([&] { return requests == 1; });
  http->send({"/"}, [&](const HttpReply& reply) {
    http.reset();
    EXPECT_EQ(reply.body, "{}") << reply.error;
  });
  run_until([&] { return !http; });
}

TEST_F(Net, TheDemoPoolJudgesEveryShare) {
  DemoPool pool(loop, default_algorithm(), log.log());
  pool.set_hashes_per_share(2);
  start({pool.settings()});
  run_until_jobs(1);
  EXPECT_NEAR(jobs[0]->difficulty(), 2, 1e-9);

  const Share good = find_share(jobs[0], 0, true);
  Share forged = find_share(jobs[0], 1000, false);
  forged.digest = good.digest;
  for (const Share& share : {good, good, forged, find_share(jobs[0], 2000, false)}) client->submit(share);
  run_until([&] { return results.size() == 4; });

  // The pool has moved on, and the client does not know yet.
  pool.set_hashes_per_share(1e12);
  client->submit(find_share(jobs[0], 3000, true));
  run_until([&] { return results.size() == 5; });

  std::multiset<std::string> reasons;
  for (const ShareResult& result : results) reasons.insert(result.accepted ? "OK" : result.reason);
  EXPECT_EQ(reasons, (std::multiset<std::string>{"OK", "Duplicate share", "Wrong hash",
                                                 "Low difficulty share", "Stale share"}));
  EXPECT_EQ(pool.stats().accepted, 1U);
  EXPECT_EQ(pool.stats().stale, 1U);
  EXPECT_EQ(pool.stats().invalid, 3U);

  pool.set_job_interval(Seconds(0.01));
  run_until_jobs(5);
  EXPECT_NE(jobs[3]->input, jobs[4]->input);
}

TEST_F(Net, EveryDialectEarnsAShareAtItsDemoPool) {
  for (const Protocol& protocol : protocols()) {
    const auto first = std::ranges::find(algorithms(), protocol.name, &Algorithm::dialect);
    ASSERT_NE(first, algorithms().end()) << protocol.name;
    const Algorithm* const miniature = find_algorithm(std::string(first->name) + "-mini");
    for (const DialectKind& kind : protocol.dialects) {
      if (kind.is_for_nodes) {
        EXPECT_THROW(DemoPool(loop, *first, log.log(), std::string(kind.key)), UsageError);
        continue;
      }
      SCOPED_TRACE(kind.key);
      DemoPool pool(loop, miniature ? *miniature : *first, log.log(), std::string(kind.key));
      pool.set_hashes_per_share(2);
      jobs.clear();
      results.clear();
      start({pool.settings()});
      run_until_jobs(1);
      const std::uint64_t nonce = jobs[0]->nonce_space.prefix;
      for (const bool good : {true, false}) client->submit(find_share(jobs[0], nonce, good));
      run_until([&] { return results.size() == 2; });
      EXPECT_TRUE(results[0].accepted) << results[0].reason;
      EXPECT_FALSE(results[1].accepted || results[1].stale) << results[1].reason;
      client.reset();
    }
  }
}

TEST_F(Net, TheDemoPoolRaisesTheHeightWithEachJob) {
  DemoPool pool(loop, *find_algorithm("cn/r"), log.log(), {}, 7);
  pool.set_hashes_per_share(1000);
  start({pool.settings()});
  run_until_jobs(1);
  EXPECT_EQ(jobs[0]->height, 7U);
  pool.set_hashes_per_share(1);
  run_until_jobs(2);
  EXPECT_EQ(jobs[1]->height, jobs[0]->height.value() + 1);
  EXPECT_EQ(jobs[1]->nonce_space.free_bits, 32U);
  client->submit(find_share(jobs[1], 0, true));
  run_until([&] { return !results.empty(); });
  EXPECT_TRUE(results[0].accepted) << results[0].reason;
}

}  // namespace
}  // namespace sluice::test
