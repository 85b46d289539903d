// The layers that have no I/O: lines, the Webchain dialect, and the password's mask.
#include <gtest/gtest.h>

#include <random>

#include "base/errors.h"
#include "base/version.h"
#include "net/example.h"
#include "net/fails_with.h"
#include "net/io/limits.h"
#include "net/io/lines.h"
#include "net/pool/client.h"
#include "net/pool/password_mask.h"
#include "net/protocols/common/dialect.h"

namespace sluice::test {
namespace {

std::unique_ptr<Dialect> webchain(const PoolSettings& pool = example_pool()) {
  return dialect_for(pool).make(pool);
}

Job job_with(std::string_view key, const Json& value, const PoolSettings& pool = example_pool()) {
  return webchain(pool)->receive(Json::parse(login_reply(example_job().add(key, value)))).job.value();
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
  EXPECT_THROW(splitter.next(input), ProtocolError);
}

TEST(Webchain, FollowsTheWorkedExchange) {
  const auto dialect = webchain();
  EXPECT_EQ(dialect->greeting().text(),
            R"({"id":1,"jsonrpc":"2.0","method":"login","worker":"rig1","params":{"login":)"
            R"("0x12ab12ab12ab12ab12ab12ab12ab12ab12ab12ab","pass":"x","agent":")" +
                std::string(user_agent()) + "\"}}");

  const Reaction login = dialect->receive(Json::parse(login_reply()));
  EXPECT_TRUE(login.logged_in);
  const JobPtr job = JobIssuer().issue(login.job.value());
  EXPECT_NEAR(job->difficulty(), 1000, 1e-6);
  EXPECT_EQ(job->nonce_space.free_bits, 64U);

  const auto hasher = job->algorithm->make_hasher(*job->algorithm);
  const Share good{
      .job = job, .nonce = example_nonce, .digest = hasher->hash(job->input_for(0, example_nonce), 0)};
  EXPECT_TRUE(job->target.met_by(good.digest.hash, job->algorithm->hash_order));
  EXPECT_EQ(dialect->submission(good).text(),
            R"({"id":2,"jsonrpc":"2.0","method":"submit","worker":"rig1","params":{"id":"0",)"
            R"("job_id":"b677fca7a815034fbe30f6b010ef9827","nonce":"23050000551eed5e",)"
            R"("result":"001da1dcaf9b0ba11075b9ec295eb0403c5279142ce6de15f32b68eff434be27"}})");
  EXPECT_TRUE(
      dialect->verdict(Json::parse(R"({"id":2,"jsonrpc":"2.0","result":{"id":"","job":null,"status":"OK"}})"))
          .accepted);

  const Share weak{.job = job, .nonce = 1, .digest = hasher->hash(job->input_for(0, 1), 0)};
  EXPECT_FALSE(job->target.met_by(weak.digest.hash, job->algorithm->hash_order));
  EXPECT_EQ(dialect->submission(weak).text(),
            R"({"id":3,"jsonrpc":"2.0","method":"submit","worker":"rig1","params":{"id":"0",)"
            R"("job_id":"b677fca7a815034fbe30f6b010ef9827","nonce":"0100000000000000",)"
            R"("result":"b4dd27b86bb76dbf66c65c0833011940a73f8a3849cee685f0a1b8ef904ddffc"}})");
  EXPECT_FALSE(dialect->verdict(Json::parse(R"({"id":3,"jsonrpc":"2.0","result":false})")).accepted);

  EXPECT_EQ(dialect->keepalive()->text(),
            R"({"id":4,"jsonrpc":"2.0","method":"keepalived","params":{"id":"0"}})");
  EXPECT_FALSE(dialect->receive(Json::parse(R"({"id":4,"jsonrpc":"2.0","result":true})")).notice);

  const Reaction push =
      dialect->receive(Json::parse(job_push(example_job().add("target", "4ac5d987cfb02b00"))));
  EXPECT_NEAR(push.job->difficulty(), 1500, 1e-6);
}

TEST(Webchain, ReadsBothSizesOfTarget) {
  EXPECT_EQ(job_with("target", "4ac5d987cfb02b00").target, Target::below(0x002bb0cf87d9c54a));
  EXPECT_EQ(job_with("target", "B88D0600").target, Target::below(0x00068db8bac710cb));
  EXPECT_EQ(job_with("target", "ffffffff").target, Target::below(0xffffffffffffffff));
}

TEST(Webchain, TheJobPicksTheVersionOverTheSettings) {
  PoolSettings pool = example_pool();
  EXPECT_EQ(job_with("algo", nullptr, pool).algorithm->name, "lyra2v2-webchain");
  pool.algorithm = find_algorithm("lyra2-webchain");
  EXPECT_EQ(job_with("algo", nullptr, pool).algorithm->name, "lyra2-webchain");
  EXPECT_EQ(job_with("algo", "Lyra2v2-Web/1", pool).algorithm->name, "lyra2v2-webchain");
}

TEST(Webchain, KeepsTheNonceByteOfAProxy) {
  const Job preset = job_with("blob", std::string(136, 'a') + "010203c405060708");
  EXPECT_EQ(preset.nonce_space.free_bits, 24U);
  EXPECT_EQ(preset.nonce_space.prefix, 0xc4000000U);

  const auto dialect = webchain();
  const Job job =
      *dialect->receive(Json::parse(login_reply(example_job(), R"(,"extensions":["nicehash","algo"])"))).job;
  EXPECT_EQ(job.nonce_space.free_bits, 24U);
  EXPECT_EQ(dialect->submission({.job = JobIssuer().issue(job)})["params"]["algo"].string(), "lyra2v2-web");
}

TEST(Webchain, HoldsAJobThatOvertakesTheLogin) {
  const auto dialect = webchain();
  EXPECT_FALSE(dialect->receive(Json::parse(job_push(example_job()))).job);
  EXPECT_TRUE(dialect->receive(Json::parse(login_reply(nullptr))).job);
}

TEST(Webchain, ExplainsBadJobs) {
  const auto refuses = [](const char* key, const Json& value, const char* words) {
    EXPECT_TRUE(fails_with<ProtocolError>(words, [&] { job_with(key, value); }));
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
  refuses("job_id", 5, "not a string");
  refuses("job_id", std::string(50, '\1'), "longer than");
}

TEST(Webchain, TheLongestSubmissionFitsThePoolsLine) {
  PoolSettings pool = example_pool();
  pool.worker_id = std::string(192, 'w');
  const std::string id(limits::id_bytes, 'i');
  const auto dialect = webchain(pool);
  const std::string more = R"(,"extensions":["algo"],"id":")" + id + '"';
  const Job job = *dialect->receive(Json::parse(login_reply(example_job().add("job_id", id), more))).job;
  constexpr std::size_t longest_request_id = 20;
  EXPECT_LT(dialect->submission({.job = JobIssuer().issue(job)}).text().size() + longest_request_id, 1024U);
}

TEST(Webchain, DamagedLinesGiveAnErrorOrAUsableJob) {
  const std::string intact = login_reply(example_job().add("blob", std::string(152, '0')));
  const std::string_view pieces = "{}[]\",:\\0123456789abef-.ntu \xff";
  std::mt19937 random(1);
  int jobs = 0;
  for (int round = 0; round < 5000; ++round) {
    std::string line = intact;
    for (auto edits = 1 + random() % 3; edits > 0; --edits) {
      line.replace(random() % line.size(), random() % 4, random() % 3, pieces[random() % pieces.size()]);
    }
    try {
      const std::optional<Job> job = webchain()->receive(Json::parse(line)).job;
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
  refuses("+5000", [](PoolSettings& pool) { pool.user += "+5000"; });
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
  EXPECT_EQ(mask_password(R"(["0x12","x"])", "x"), R"(["0x12","***"])");
}

}  // namespace
}  // namespace sluice::test
