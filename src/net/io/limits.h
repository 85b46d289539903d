// What a pool may cost the miner. docs/pools.md lists these for users.
#pragma once

#include <cstddef>
#include <cstdint>

namespace sluice::limits {

constexpr std::size_t line_bytes = 64 << 10;
constexpr std::size_t id_bytes = 256;      // Of a job or a login, as written in JSON.
constexpr std::size_t quoted_bytes = 300;  // Of a pool's own words in the log.
constexpr std::size_t extranonce2_bytes = 32;
constexpr std::uint64_t redirect_seconds = 60;  // The longest wait that a pool can ask for.
constexpr std::size_t unanswered_shares = 2048;
constexpr std::size_t unsent_bytes = 2 << 20;
constexpr std::size_t http_reply_bytes = 4 << 20;  // A block template has 64 digits for each transaction.

// Lines other than answers to shares, which the miner's own pace bounds.
constexpr double line_burst = 1000;
constexpr double lines_per_second = 50;

}  // namespace sluice::limits
