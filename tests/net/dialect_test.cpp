// The layers that have no I/O: lines, the Webchain dialect, and the password's mask.
#include <gtest/gtest.h>

#include <random>

#include "base/errors.h"
#include "net/example.h"
#include "net/io/layer.h"
#include "net/io/stream.h"
#include "net/pool/password_mask.h"
#include "net/pool/pool_client.h"
#include "net/protocols/common/limits.h"
#include "support/fails_with.h"

namespace sluice::test {
namespace {

Job webchain_job(std::string_view key, const Json& value, const PoolSettings& pool = example_pool()) {
  return Talk(pool).receive(login_reply(example_job().add(key, value))).job.value();
}

TEST(Lines, DoNotDependOnHowReadsAreCut) {
  const std::string_view text = "one\r\n\ntwo\nthr";
  for (std::size_t cut = 0; cut <= text.size(); ++cut) {
    LineSplitter splitter;
    std::vector<std::string> lines;
    for (std::string_view part : {text.substr(0, cut), text.substr(cut)}) {
      while (const auto line = splitter.next(part)) lines.push_back(*line);
    }
    EXPECT_EQ(lines, (std::vector<std::string>{"one", "", "two"}));
    EXPECT_TRUE(splitter.in_mid_line());
  }
}

TEST(Lines, HaveALimit) {
  LineSplitter splitter;
  const std::string longest(limits::line_bytes, 'a');
  std::string_view input = longest;
  EXPECT_FALSE(splitter.next(input));
  input = "a";
  EXPECT_THROW(splitter.next(input), std::length_error);
}

TEST(Webchain, ReadsBothSizesOfTarget) {
  EXPECT_EQ(webchain_job("target", "4ac5d987cfb02b00").target, Target::below(0x002bb0cf87d9c54a));
  EXPECT_EQ(webchain_job("target", "B88D0600").target, Target::below(0x00068db8bac710cb));
  EXPECT_EQ(webchain_job("target", "ffffffff").target, Target::below(0xffffffffffffffff));
}

TEST(Webchain, TheJobPicksTheVersionOverTheSettings) {
  PoolSettings pool = example_pool();
  EXPECT_EQ(webchain_job("algo", nullptr, pool).algorithm->name, "lyra2v2-webchain");
  pool.algorithm = find_algorithm("lyra2-webchain");
  EXPECT_EQ(webchain_job("algo", nullptr, pool).algorithm->name, "lyra2-webchain");
  EXPECT_EQ(webchain_job("algo", "Lyra2v2-Web/1", pool).algorithm->name, "lyra2v2-webchain");
}

TEST(Webchain, KeepsTheNonceByteOfAProxy) {
  const Job preset = webchain_job("blob", std::string(136, 'a') + "010203c405060708");
  EXPECT_EQ(preset.nonce_space.free_bits, 24U);
  EXPECT_EQ(preset.nonce_space.prefix, 0xc4000000U);

  const Talk talk(example_pool());
  const Job job =
      talk.receive(login_reply(example_job(), R"(,"extensions":["nicehash","algo"])")).job.value();
  EXPECT_EQ(job.nonce_space.free_bits, 24U);
  EXPECT_EQ(talk.dialect->submission({.job = JobIssuer().issue(job)}).message["params"]["algo"].string(),
            "lyra2v2-web");
}

TEST(Webchain, ExplainsBadJobs) {
  const auto refuses = [](const char* key, const Json& value, const char* words) {
    EXPECT_TRUE(fails_with<ProtocolError>(words, [&] { webchain_job(key, value); }));
  };
  refuses("algo", "rx/0", "does not support: \"rx/0\"");
  refuses("algo", 7, "does not support");
  refuses("blob", std::string(153, 'a'), "hex");
  refuses("blob", std::string(150, 'a'), "75 bytes");
  refuses("blob", std::string(20000, 'a'), "10000 bytes");
  refuses("blob", Json::array(), "blob");
  refuses("target", "0000000000000000", "zero");
  refuses("target", "00000000", "zero");
  refuses("target", "ffff", "not 8 or 16");
  refuses("job_id", true, "not a string");
  refuses("job_id", std::string(50, '\1'), "longer than");
}

TEST(Webchain, TheLongestSubmissionFitsThePoolsLine) {
  PoolSettings pool = example_pool();
  pool.worker_id = std::string(192, 'w');
  const std::string id(limits::id_bytes, 'i');
  const Talk talk(pool);
  const std::string more = R"(,"extensions":["algo"],"id":")" + id + '"';
  const Job job = talk.receive(login_reply(example_job().add("job_id", id), more)).job.value();
  constexpr std::size_t longest_request_id = 20;
  EXPECT_LT(
      talk.dialect->submission({.job = JobIssuer().issue(job)}).message.text().size() + longest_request_id,
      1024U);
}

TEST(Webchain, DamagedLinesGiveAnErrorOrAUsableJob) {
  const std::string intact = login_reply(example_job().add("blob", std::string(152, '0')));
  const std::string_view pieces = "{}[]\",:\\0123456789abef-.ntu \xff";
  std::mt19937 random(1);
  int jobs = 0;
  for (int round = 0; round < 2000; ++round) {
    std::string line = intact;
    for (auto edits = 1 + random() % 3; edits > 0; --edits) {
      line.replace(random() % line.size(), random() % 4, random() % 3, pieces[random() % pieces.size()]);
    }
    try {
      const std::optional<Job> job = Talk(example_pool()).receive(line).job;
      if (!job) continue;
      ++jobs;
      EXPECT_GE(job->input.size(), job->algorithm->min_input) << line;
      EXPECT_TRUE(JobIssuer().issue(*job)->nonces->take(1)) << line;
    } catch (const JsonError&) {
    } catch (const ProtocolError&) {
    }
  }
  EXPECT_GT(jobs, 100);
}

TEST(CheckPool, ExplainsWhatIsSureToFail) {
  const auto refuses = [](const char* words, const std::function<void(PoolSettings&)>& change) {
    PoolSettings pool = example_pool();
    change(pool);
    EXPECT_TRUE(fails_with<UsageError>(words, [&] { check_pool(pool); }));
  };
  EXPECT_NO_THROW(check_pool(example_pool()));
  refuses("--worker-id", [](PoolSettings& pool) { pool.user += ".rig"; });
  refuses("+5000", [](PoolSettings& pool) {
    pool.user += "+5000";
    pool.algorithm = &default_algorithm();
  });
  refuses("not all zero", [](PoolSettings& pool) { pool.user = "0x" + std::string(40, '0'); });
  refuses("40 hex digits", [](PoolSettings& pool) {
    pool.user.pop_back();
    pool.algorithm = &default_algorithm();
  });
  refuses("worker-id", [](PoolSettings& pool) { pool.worker_id = "my rig"; });
  refuses("1024 bytes", [](PoolSettings& pool) { pool.password = std::string(500, '"'); });
}

TEST(PasswordMask, FindsItPlainEscapedAndQuotedAgain) {
  const std::string password = "se\"cr\\et";
  const std::string login = Json::object().add("pass", password).text();
  EXPECT_EQ(mask_password("bad " + password, password), "bad ***");
  EXPECT_EQ(mask_password(login, password), R"({"pass":"***"})");
  EXPECT_EQ(mask_password(Json(login).text(), password), R"("{\"pass\":\"***\"}")");
}

TEST(PasswordMask, LeavesWhatMerelyLooksLikeAShortOne) {
  EXPECT_EQ(mask_login(R"(["0x12","x"])", "x"), R"(["0x12","***"])");
  EXPECT_EQ(mask_login(R"({"id":1,"pass":"1","rigid":"1"})", "1"), R"({"id":1,"pass":"***","rigid":"1"})");
  EXPECT_EQ(mask_password(R"({"id":1,"params":["1","01"]})", "1"), R"({"id":1,"params":["1","01"]})");
  EXPECT_EQ(mask_password("1234 is not in a01234f", "1234"), "*** is not in a01234f");
}

}  // namespace
}  // namespace sluice::test
