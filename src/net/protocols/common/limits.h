// What a pool's messages may cost the miner. docs/protocols.md lists these.
#pragma once

#include <cstddef>
#include <cstdint>

namespace sluice::limits {

constexpr std::size_t id_bytes = 256;      // Of a job or a login, as written in JSON.
constexpr std::size_t quoted_bytes = 300;  // Of a pool's own words in the log.
constexpr std::size_t extranonce2_bytes = 32;
constexpr std::uint64_t redirect_seconds = 60;  // The longest wait that a pool can ask for.
constexpr std::uint64_t ban_seconds = 3600;     // The longest wait for the end of a ban.
constexpr std::size_t unanswered_shares = 2048;
constexpr std::size_t node_reply_values = 100'000;  // Once parsed, each takes about a hundred bytes.

// Messages other than answers to shares, which the miner's own pace bounds.
constexpr double message_burst = 1000;
constexpr double messages_per_second = 50;

}  // namespace sluice::limits
