// Ergo's pools and its node.
#pragma once

#include <memory>
#include <string>

#include "net/protocols/common/dialect.h"
#include "net/protocols/common/node_dialect.h"

namespace sluice {

DialectKind ergo_dialect();
// Always multiplies a job's target by the announced difficulty, as a test network's easy target needs.
DialectKind ergo_scaled_dialect();
NodeKind ergo_node();
std::unique_ptr<DemoDialect> make_ergo_demo(const Algorithm& algorithm);

// What pools and the node both send. The bound is a decimal number, in quotes or not, that a hash must stay
// below. Throws ProtocolError.
Job read_ergo_job(const Algorithm& algorithm, const Json& message, const Json& height, const Json& bound);
// The other way.
std::string ergo_bound_of(const Target& target);

}  // namespace sluice
