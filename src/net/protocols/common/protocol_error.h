#pragma once

#include <stdexcept>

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

// The pool is in order, but sluice does not know or does not have its algorithm.
class AlgorithmError : public ProtocolError {
 public:
  using ProtocolError::ProtocolError;
};

}  // namespace sluice
