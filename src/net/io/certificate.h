#pragma once

#include <optional>
#include <string>

#include "base/bytes.h"

struct ssl_ctx_st;
struct x509_store_ctx_st;

namespace sluice {

// Which certificates pass. With neither of these, any does.
struct TlsTrust {
  std::optional<Hash> pin;      // Its SHA-256.
  bool needs_authority = true;  // One that the system trusts must have issued it, for the host's name.
};

// Ends a handshake with the wrong server, before any secret is sent.
class CertificateCheck {
 public:
  CertificateCheck(std::string host, const TlsTrust& trust) : host_(std::move(host)), trust_(trust) {}
  CertificateCheck(const CertificateCheck&) = delete;
  CertificateCheck& operator=(const CertificateCheck&) = delete;

  // It must outlive the context's connections.
  void install(ssl_ctx_st* context);

  const Hash& fingerprint() const { return fingerprint_; }
  // Tells that the server has let the client in.
  void note_data() { was_asked_for_certificate_ = false; }
  // If a certificate of either side is why the connection has failed.
  std::optional<std::string> cause_of_failure() const;

 private:
  std::optional<std::string> objection_to(x509_store_ctx_st* chain);

  std::string host_;
  TlsTrust trust_;
  Hash fingerprint_{};
  std::optional<std::string> objection_;
  bool was_asked_for_certificate_ = false;
};

}  // namespace sluice
