#pragma once

#include <stdexcept>
#include <string>

#include "base/clock.h"

namespace sluice {

// The other side sent something after which the connection is of no use.
class ProtocolError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The pool says that it does not know this dialect's first request.
class DialectError : public ProtocolError {
 public:
  using ProtocolError::ProtocolError;
};

// The pool understands the login, and refuses it.
class LoginError : public ProtocolError {
 public:
  using ProtocolError::ProtocolError;
};

// The pool has banned this miner, and says until when.
struct BanError : ProtocolError {
  BanError(const std::string& text, Seconds unix_time) : ProtocolError(text), end(unix_time) {}
  Seconds end;  // Since 1970.
};

// The pool is in order, but sluice does not know or does not have its algorithm.
class AlgorithmError : public ProtocolError {
 public:
  using ProtocolError::ProtocolError;
};

}  // namespace sluice
