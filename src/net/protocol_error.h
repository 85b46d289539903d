#pragma once

#include <stdexcept>

namespace sluice {

// The other side sent something after which the connection is of no use.
class ProtocolError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace sluice
