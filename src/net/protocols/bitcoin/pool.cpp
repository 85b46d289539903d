// Bitcoin's Stratum.
#include <fmt/format.h>

#include <algorithm>

#include "crypto/sha256d/sha256d.h"
#include "net/protocols/common/fields.h"
#include "net/protocols/common/limits.h"
#include "net/protocols/common/stratum.h"
#include "net/protocols/table.h"

namespace sluice {
namespace {

void append(Bytes& bytes, ByteView more) {
  bytes.insert(bytes.end(), more.begin(), more.end());
}

// On the wire, each group of four bytes is the reverse of the header's.
Bytes read_words(const Json& value, std::string_view what, std::size_t size) {
  Bytes bytes = read_hex(value, what, size);
  for (auto word = bytes.begin(); word != bytes.end(); word += 4) std::reverse(word, word + 4);
  return bytes;
}

// A block that lacks only extranonce2 and the nonce.
struct BlockTemplate {
  Bytes before_root, after_root;
  Bytes coinbase_start, coinbase_end;
  std::size_t extranonce2_size = 0;
  std::vector<Bytes> branches;
  std::string time;  // As the pool wrote it.

  Bytes extranonce2(std::uint64_t roll) const {
    Bytes bytes(extranonce2_size);
    store_integer(bytes, roll, ByteOrder::little);
    return bytes;
  }

  Bytes header(std::uint64_t roll) const {
    Bytes coinbase = coinbase_start;
    append(coinbase, extranonce2(roll));
    append(coinbase, coinbase_end);
    Hash root = sha256d::hash(coinbase);
    for (const Bytes& branch : branches) {
      Bytes pair(root.begin(), root.end());
      append(pair, branch);
      root = sha256d::hash(pair);
    }
    Bytes bytes = before_root;
    append(bytes, root);
    append(bytes, after_root);
    bytes.resize(sha256d::header_bytes);
    return bytes;
  }
};

using BlockTemplatePtr = std::shared_ptr<const BlockTemplate>;

// From the parameters of "mining.notify". The job's rolls count extranonce2.
Job read_bitcoin_job(const Json& params, const Bytes& extranonce1, std::size_t extranonce2_size) {
  const auto block = std::make_shared<BlockTemplate>();
  block->before_root = read_words(params[5], "a job's version", 4);
  append(block->before_root, read_words(params[1], "a job's previous block", 32));
  block->after_root = read_words(params[7], "a job's time", 4);
  append(block->after_root, read_words(params[6], "a job's bits", 4));
  block->time = *params[7].string();
  block->coinbase_start = read_hex(params[2], "a job's coinbase");
  append(block->coinbase_start, extranonce1);
  block->coinbase_end = read_hex(params[3], "a job's coinbase");
  block->extranonce2_size = extranonce2_size;
  if (!params[4].is_array()) throw ProtocolError("a job's Merkle branches are missing, or are not a list");
  for (const Json& branch : params[4].items()) {
    block->branches.push_back(read_hex(branch, "a job's Merkle branch", 32));
  }

  return {
      .algorithm = find_algorithm("sha256d"),
      .id = read_id(params[0], "a job's id"),
      .input = block->header(0),
      .hashes_per_difficulty = hashes_at_difficulty_one,
      .nonce_space = {.free_bits = 32,
                      .rolls = extranonce2_size < 8 ? std::uint64_t{1} << 8 * extranonce2_size : UINT64_MAX},
      .rolled_input = [block](std::uint64_t roll) { return block->header(roll); },
      .pool_data = BlockTemplatePtr(block),
      .clean = read_clean(params[8])};
}

class Bitcoin final : public StratumDialect {
 public:
  using StratumDialect::StratumDialect;

 private:
  Json share_request(const Share& share) override {
    const auto block = std::any_cast<BlockTemplatePtr>(share.job->pool_data);
    return request("mining.submit",
                   Json::array({login(), share.job->id, to_hex(block->extranonce2(share.roll)), block->time,
                                fmt::format("{:08x}", share.nonce)}));
  }

  void set_extranonce(const Json& prefix, const Json& size) override {
    extranonce1_ = read_hex(prefix, "extranonce1");
    const auto bytes = whole_number(size);
    if (!bytes || *bytes > limits::extranonce2_bytes) {
      throw ProtocolError(
          fmt::format("the size of extranonce2 is not a number from 0 to {}", limits::extranonce2_bytes));
    }
    extranonce2_size_ = static_cast<std::size_t>(*bytes);
  }

  Job read_job(const Json& params) const override {
    Job job = read_bitcoin_job(params, extranonce1_, extranonce2_size_);
    job.target = target();
    return job;
  }

  Bytes extranonce1_;
  std::size_t extranonce2_size_ = 0;
};

constexpr std::size_t demo_extranonce2_size = 4;
constexpr std::string_view block_time = "5a37c1f0";

Json random_hex(std::size_t bytes) {
  return to_hex(random_bytes(bytes));
}

class BitcoinDemo final : public StratumDemo {
 public:
  using StratumDemo::StratumDemo;

  Job make_job(std::uint64_t number, double hashes_per_share) const override {
    const double difficulty = hashes_per_share / hashes_at_difficulty_one;
    const Json params = Json::array({fmt::format("demo-{}", number), random_hex(32), random_hex(46),
                                     random_hex(43), Json::array({random_hex(32), random_hex(32)}),
                                     "20000000", "18009645", block_time, true});
    Job job = read_bitcoin_job(params, extranonce1_, demo_extranonce2_size);
    job.target = target_of_difficulty(difficulty);
    job.pool_data = std::vector{set_difficulty(difficulty), call("mining.notify", params)};
    return job;
  }

 private:
  Json subscription() const override {
    return Json::array({Json::array(), to_hex(extranonce1_), demo_extranonce2_size});
  }

  SubmittedShare read_share(const Json& params) const override {
    if (params[3].string() != block_time) throw ProtocolError("a share's time is not its job's");
    return {.roll = read_number(params[2], demo_extranonce2_size, ByteOrder::little),
            .nonce = read_number(params[4], 4, ByteOrder::big)};
  }

  Bytes extranonce1_ = random_bytes(4);
};

}  // namespace

DialectKind bitcoin_dialect() {
  return plain_dialect<Bitcoin, BitcoinDemo>("bitcoin", "Bitcoin Stratum", std::chrono::minutes(10));
}

}  // namespace sluice
