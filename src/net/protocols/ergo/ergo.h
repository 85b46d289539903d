// What Ergo's pools and its node have in common.
#pragma once

#include "net/protocols/dialects.h"

namespace sluice {

// The bound is a decimal number, in quotes or not, that a hash must stay
// below. Throws ProtocolError.
Job read_ergo_job(const Algorithm& algorithm, const Json& message, const Json& height, const Json& bound);

}  // namespace sluice
