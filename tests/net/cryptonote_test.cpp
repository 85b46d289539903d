#include <gtest/gtest.h>

#include "net/example.h"
#include "net/protocols/common/dialect.h"
#include "support/fails_with.h"

namespace sluice::test {
namespace {

PoolSettings pool_for(std::string_view algorithm = "") {
  return {.address = {"pool.example", 3333}, .user = "WALLET", .algorithm = find_algorithm(algorithm)};
}

std::string blob_with(const std::string& nonce) {
  return "010088cabad906" + std::string(64, '1') + nonce + std::string(64, '2') + "01";
}

// The members of `changes` replace the job's.
Json job_fields(const std::string& changes = "") {
  Json job = Json::object(
      {{"job_id", "j1"}, {"algo", "cn/0"}, {"target", "5c8fc2f5285c8f02"}, {"blob", blob_with("00000000")}});
  const Json members = Json::parse('{' + changes + '}');
  for (const auto& [key, value] : members.members()) job.add(key, value);
  return job;
}

Job job_with(const std::string& changes, const PoolSettings& pool = pool_for(),
             const std::string& more = "") {
  return Talk(pool).receive(login_reply(job_fields(changes), more)).job.value();
}

Json error_reply(std::string_view text, RequestId id = 0) {
  return Json::object({{"id", id}, {"error", Json::object({{"code", -1}, {"message", text}})}});
}

TEST(CryptoNote, ReadsBothSizesOfTarget) {
  for (const auto& [text, bound, difficulty] : std::vector<std::tuple<std::string, std::uint64_t, double>>{
           {"ffffffff", 0xffffffffffffffff, 1},
           {"b88d0600", 0x00068db8bac710cb, 10'000},
           {"f3220000", 0x000022f3027f0d78, 480'045},
           {"cb10c7bab88d0600", 0x00068db8bac710cb, 10'000},
           {"5c8fc2f5285c8f02", 0x028f5c28f5c28f5c, 100}}) {
    const Job job = job_with(R"("target":")" + text + '"');
    EXPECT_EQ(job.target, Target::below(bound)) << text;
    EXPECT_NEAR(job.difficulty(), difficulty, 1e-3) << text;
  }
}

TEST(CryptoNote, OffersEveryVariantOnceAndTheUsersFirst) {
  const PoolSettings pool = pool_for("cn-pico");
  const Json greeting = Talk(pool).greeting;
  const Json& offer = greeting["params"]["algo"];
  EXPECT_EQ(offer[0].string(), "cn-pico");
  EXPECT_EQ(std::ssize(offer.items()), std::ranges::count(algorithms(), "cryptonote", &Algorithm::dialect));
  EXPECT_LT(greeting.text().size(), 512U);
}

TEST(CryptoNote, ServesEveryWalletThatNoOtherDialectClaims) {
  EXPECT_EQ(dialect_for(pool_for()).key, "cryptonote");
  EXPECT_EQ(likely_algorithm(pool_for()), nullptr);
  EXPECT_EQ(likely_algorithm(pool_for("cn/2")), find_algorithm("cn/2"));
  EXPECT_EQ(likely_algorithm(example_pool()), &default_algorithm());
}

TEST(CryptoNote, TheJobPicksTheAlgorithm) {
  for (const auto& [given, members, wanted] : std::vector<std::array<const char*, 3>>{
           {"cn/2", R"("algo":null)", "cn/2"},
           {"cn/2", R"("algo":"CryptoNight-Turtle")", "cn-pico"},
           {"cn/2", R"("algo":"cn")", "cn/0"},
           {"", R"("algo":"cn","variant":1)", "cn/1"},
           {"", R"("algo":"cryptonight","variant":"!msr")", "cn/fast"},
           {"", R"("algo":"cryptonight-heavy","variant":"xhv")", "cn-heavy/xhv"},
           {"", R"("algo":"cryptonight-pico","variant":"trtl")", "cn-pico"},
           {"", R"("algo":"cn/half","variant":2)", "cn/half"},
           {"", R"("algo":"cn/0","variant":1)", "cn/0"},
           {"", R"("algo":"cryptonight_v8","variant":1)", "cn/2"},
           {"cn-lite/0", R"("algo":null,"variant":1)", "cn-lite/1"},
           {"cn/2", R"("algo":null,"variant":-1)", "cn/2"}}) {
    EXPECT_EQ(job_with(members, pool_for(given)).algorithm->name, wanted) << members;
  }
}

TEST(CryptoNote, ExplainsJobsThatCannotBeMined) {
  const auto refuses = [](const std::string& members, const char* words) {
    EXPECT_TRUE(fails_with<ProtocolError>(words, [&] { job_with(members); }));
  };
  refuses(R"("algo":"rx/0")", "RandomX");
  refuses(R"("algo":"argon2/chukwa")", "does not support: \"argon2/chukwa\"");
  refuses(R"("algo":"lyra2v2-webchain")", "another dialect");
  refuses(R"("algo":"cn","variant":"xtl")", "cn/xtl");
  refuses(R"("algo":null,"variant":1)", "with -a");
  refuses(R"("algo":null,"seed_hash":"ab")", "RandomX");
  refuses(R"("algo":"cn/r")", "height");
  refuses(R"("algo":"cn/r","height":-1)", "height");
  refuses(R"("blob":")" + std::string(84, '0') + '"', "42 bytes, and cn/0 takes 43 to 407");
  refuses(R"("blob":")" + std::string(816, '0') + '"', "408 bytes");
  EXPECT_EQ(job_with(R"("blob":")" + std::string(86, '0') + '"').input.size(), 43U);
}

TEST(CryptoNote, LeavesTheTopByteToAProxy) {
  EXPECT_EQ(job_with("").nonce_space.free_bits, 32U);
  EXPECT_EQ(job_with("", pool_for(), R"(,"extensions":["tls","nicehash"])").nonce_space.free_bits, 24U);
  EXPECT_EQ(job_with(R"("blob":")" + blob_with("010000c4") + '"').nonce_space.prefix, 0xc4000000U);
  PoolSettings pool = pool_for();
  pool.nicehash = true;
  EXPECT_EQ(job_with("", pool).nonce_space.free_bits, 24U);
  pool = pool_for();
  pool.address.host = "NiceHash.com.example";
  EXPECT_EQ(job_with("", pool).nonce_space.free_bits, 24U);
}

TEST(CryptoNote, TellsALostSessionFromARejectedShare) {
  const Talk talk(pool_for());
  const JobPtr job = JobIssuer().issue(talk.receive(login_reply(job_fields())).job.value());
  const auto verdict_of = [&](const char* text) {
    const RequestId request_id = talk.dialect->submission({.job = job}).request_id;
    return talk.dialect->receive(error_reply(text, request_id).add("result", false)).verdict.value();
  };
  for (const char* text :
       {"Unauthenticated", "unauthorized worker", "Your IP is banned", "IP Address currently banned"}) {
    EXPECT_TRUE(verdict_of(text).ends_session) << text;
    EXPECT_TRUE(fails_with<ProtocolError>(text, [&] { talk.dialect->receive(error_reply(text)); }));
  }
  for (const char* text : {"Invalid job id", "Block expired", "Low difficulty share"}) {
    const Verdict verdict = verdict_of(text);
    EXPECT_FALSE(verdict.accepted || verdict.ends_session) << text;
    EXPECT_EQ(verdict.reason, text);
    EXPECT_EQ(verdict.stale, text[0] != 'L') << text;
  }
}

}  // namespace
}  // namespace sluice::test
