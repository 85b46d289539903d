// What the other side of a connection may cost. docs/protocols.md lists these.
#pragma once

#include <cstddef>

namespace sluice::limits {

constexpr std::size_t line_bytes = 64 << 10;
constexpr std::size_t unsent_bytes = 2 << 20;
constexpr std::size_t http_reply_bytes = 4 << 20;  // A block template has 64 digits for each transaction.

}  // namespace sluice::limits
