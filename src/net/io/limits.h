// What the other side of a connection may cost. docs/protocols.md lists these.
#pragma once

#include <cstddef>

namespace sluice::limits {

constexpr std::size_t line_bytes = 64 << 10;
constexpr std::size_t unsent_bytes = 2 << 20;
constexpr std::size_t http_reply_bytes = 32
                                         << 20;  // A block template with its transactions can reach 16 MiB.

}  // namespace sluice::limits
