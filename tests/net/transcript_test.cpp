// Plays each file of transcripts/ against its dialect. The file is named for a dialect's key, or for a
// protocol and "-node". The lines that the pool sends are the fuzzer's seeds too.
//
//   @ {"algo":..}        a new pool: also "user", "pass", "worker", "dialect" and "nicehash"
//   @                    a new connection to the same pool
//   < JSON               the pool sends this
//   > JSON               the miner must send this next, a node's after its path. "..." stands for any text
//   ! share NONCE HASH   a find, in hex, which must have that hash and meet the target. Without HASH it is
//                        not hashed. NONCE may be ROLL:NONCE
//   ! poll, ! keepalive, ! rate
//   = WORDS              what the last step led to must match these, as describe() writes them
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <deque>
#include <filesystem>
#include <fstream>
#include <set>

#include "base/text.h"
#include "net/pool/node_policy.h"
#include "net/protocols/table.h"
#include "support/vectors.h"

namespace sluice::test {
namespace {

std::filesystem::path transcripts() {
  return source_folder() / "tests/net/transcripts";
}

bool matches(std::string_view text, std::string_view pattern) {
  const auto gap = pattern.find("...");
  if (gap == std::string_view::npos) return text == pattern;
  if (!text.starts_with(pattern.substr(0, gap))) return false;
  for (auto at = gap; at <= text.size(); ++at) {
    if (matches(text.substr(at), pattern.substr(gap + 3))) return true;
  }
  return false;
}

std::string describe(const Job& job) {
  return fmt::format("job {} of {}{}, {:.6g} hashes, nonces {:x}/{}{}{}", job.id, job.algorithm->name,
                     job.height ? fmt::format(" at {}", *job.height) : "", job.target.expected_hashes(),
                     job.nonce_space.prefix, job.nonce_space.free_bits, job.clean ? "" : ", not clean",
                     job.grace > 0 ? fmt::format(", grace {}", job.grace) : "");
}

std::string describe(const Verdict& it) {
  return fmt::format("{}{}{}{}",
                     it.accepted ? "accepted"
                     : it.stale  ? "stale"
                                 : "refused",
                     it.request_id ? fmt::format(" {}", *it.request_id) : "",
                     it.reason.empty() ? "" : ": " + it.reason, it.ends_session ? ", ends the session" : "");
}

std::string describe(const Reaction& it) {
  std::vector<std::string> parts;
  if (it.logged_in) parts.emplace_back("logged in");
  if (it.verdict) parts.push_back(describe(*it.verdict));
  if (it.job) parts.push_back(describe(*it.job));
  if (it.no_work) parts.emplace_back("no work");
  if (it.is_stalled) parts.emplace_back("stalled");
  if (it.poll_in) parts.push_back(fmt::format("poll in {}", it.poll_in->count()));
  if (it.pool_message) parts.push_back("notice: " + *it.pool_message);
  if (it.warning) parts.push_back("warning: " + *it.warning);
  if (const auto& to = it.redirect)
    parts.push_back(fmt::format("redirect to {}:{} in {}", to->host.value_or(""), to->port.value_or(0),
                                to->wait.count()));
  return parts.empty() ? "nothing" : join(parts, "; ");
}

class Player {
 public:
  explicit Player(bool is_node) { pool_.daemon = is_node; }

  void play(char kind, const std::string& text) {
    if (kind == '>') return expect_sent(text);
    if (kind == '=') {
      EXPECT_TRUE(matches(outcome_, text)) << "it led to: " << outcome_;
      has_failed_ = false;
      return;
    }
    finish_step();
    outcome_ = "nothing";
    try {
      if (kind == '@') return connect(text);
      if (kind == '<') return receive(Json::parse(text));
      ASSERT_EQ(kind, '!');
      act(split(text, ' '));
    } catch (const ProtocolError& error) {
      const char* const type = dynamic_cast<const LoginError*>(&error)       ? "login "
                               : dynamic_cast<const DialectError*>(&error)   ? "dialect "
                               : dynamic_cast<const AlgorithmError*>(&error) ? "algorithm "
                                                                             : "";
      outcome_ = fmt::format("{}error: {}", type, error.what());
      has_failed_ = true;
    }
  }

  void finish_step() {
    for (const std::string& line : std::exchange(sent_, {})) ADD_FAILURE() << "the miner also sent " << line;
    EXPECT_FALSE(std::exchange(has_failed_, false)) << outcome_;
  }

 private:
  void connect(const std::string& text) {
    dialect_.reset();
    awaits_verdict_ = false;
    if (!text.empty()) {
      const Json given = Json::parse(text);
      pool_.algorithm = find_algorithm(given["algo"].string().value_or(""));
      pool_.user = given["user"].string().value_or("WALLET");
      pool_.password = given["pass"].string().value_or("x");
      pool_.worker_id = given["worker"].string();
      pool_.dialect = given["dialect"].string();
      pool_.nicehash = given["nicehash"].boolean().value_or(false);
      pool_.user_agent = "miner/1.0";
      memory_ = {};
      hasher_.reset();
    }
    if (!pool_.daemon) {
      dialect_ = dialect_for(pool_).make(pool_, memory_);
      if (const Json greeting = dialect_->greeting(); !greeting.is_null()) send(greeting);
    } else {
      node_ = node_kind_for(pool_).make(*pool_.algorithm, pool_.user);
      policy_.emplace(node_kind_for(pool_), Seconds(20));
      send(node_->poll(true));
    }
  }

  void receive(const Json& message) {
    if (!pool_.daemon) return react(dialect_->receive(message));
    if (std::exchange(awaits_verdict_, false)) return react({.verdict = node_->verdict(message)});
    const NodeReaction reaction = node_->receive(message);
    if (reaction.next) return send(*reaction.next);
    const NodePolicy::Actions actions = policy_->take_poll(reaction, false, {});
    react({.job = actions.job, .warning = actions.warning});
  }

  void act(const std::vector<std::string_view>& words) {
    if (words[0] == "poll") return pool_.daemon ? send(node_->poll(false)) : react(dialect_->poll());
    if (words[0] == "share") return submit(words.at(1), words.size() > 2 ? words[2] : "");
    ASSERT_TRUE(words[0] == "keepalive" || words[0] == "rate");
    if (const auto request = words[0] == "rate" ? dialect_->hashrate_report(255) : dialect_->keepalive())
      send(*request);
  }

  void submit(std::string_view nonce, std::string_view hash) {
    ASSERT_TRUE(job_);
    const auto numbers = split(nonce, ':');
    const auto read = [](std::string_view hex) { return std::stoull(std::string(hex), nullptr, 16); };
    Share share{
        .job = job_, .roll = numbers.size() > 1 ? read(numbers[0]) : 0, .nonce = read(numbers.back())};
    if (!hash.empty()) {
      const Algorithm& algorithm = *job_->algorithm;
      if (!hasher_) hasher_ = algorithm.make_hasher(algorithm);
      share.digest = hasher_->hash(share.input(), job_->height.value_or(0));
      EXPECT_EQ(to_hex(share.digest.hash), hash);
      EXPECT_TRUE(job_->target.met_by(share.digest.hash, algorithm.hash_order));
    }
    if (!pool_.daemon) return send(dialect_->submission(share).message);
    send(node_->submission(share));
    awaits_verdict_ = true;
  }

  void react(const Reaction& reaction) {
    for (const Json& message : reaction.to_send) send(message);
    if (reaction.job) job_ = JobIssuer().issue(*reaction.job);
    outcome_ = describe(reaction);
  }

  void send(const Json& message) { sent_.push_back(message.text()); }
  void send(const NodeRequest& it) {
    sent_.push_back(it.path + (it.body.is_null() ? "" : ' ' + it.body.text()));
  }

  void expect_sent(const std::string& pattern) {
    ASSERT_FALSE(sent_.empty()) << "the miner sent nothing. It led to: " << outcome_;
    EXPECT_TRUE(matches(sent_.front(), pattern)) << "the miner sent " << sent_.front();
    sent_.pop_front();
  }

  PoolSettings pool_;
  PoolQuirks memory_;
  std::unique_ptr<Dialect> dialect_;
  std::unique_ptr<NodeDialect> node_;
  std::optional<NodePolicy> policy_;
  JobPtr job_;
  std::unique_ptr<Hasher> hasher_;  // It keeps its light cache for the next share.
  bool awaits_verdict_ = false;
  std::deque<std::string> sent_;
  std::string outcome_;
  bool has_failed_ = false;
};

// One for each dialect and node in the table, so that none can be added without its transcript.
std::set<std::string> transcript_names() {
  std::set<std::string> names;
  for (const Protocol& protocol : protocols()) {
    for (const DialectKind& kind : protocol.dialects) names.emplace(kind.key);
    if (protocol.node) names.insert(std::string(protocol.name) + "-node");
  }
  return names;
}

class Transcript : public testing::TestWithParam<std::string> {};

TEST_P(Transcript, IsFollowed) {
  const std::string path = (transcripts() / (GetParam() + ".txt")).string();
  std::ifstream file(path);
  ASSERT_TRUE(file) << path << " is missing";
  Player player(GetParam().ends_with("-node"));
  int number = 0;
  for (std::string line; std::getline(file, line) && !HasFatalFailure();) {
    const testing::ScopedTrace trace(path.c_str(), ++number, line.substr(0, 200));
    if (!line.empty() && line[0] != '#') player.play(line[0], std::string(trim(line.substr(1))));
  }
  player.finish_step();
}

INSTANTIATE_TEST_SUITE_P(Dialects, Transcript, testing::ValuesIn(transcript_names()), [](const auto& it) {
  std::string name = it.param;
  std::ranges::replace(name, '-', '_');
  return name;
});

TEST(Protocols, ServeEveryAlgorithm) {
  for (const Algorithm& algorithm : algorithms()) {
    PoolSettings pool;
    pool.algorithm = &algorithm;
    for (const DialectKind* kind : dialects_for(pool))
      EXPECT_TRUE(kind->make && kind->make_demo) << algorithm.name;
  }
}

}  // namespace
}  // namespace sluice::test
