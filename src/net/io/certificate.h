#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "base/bytes.h"
#include "net/io/loop.h"

struct ssl_ctx_st;
struct stack_st_X509;
struct x509_store_ctx_st;

namespace sluice {

// Which certificates are accepted. With no pin and no authority, any certificate is.
struct TlsTrust {
  std::optional<Hash> pin;      // The SHA-256 of the one certificate to accept.
  bool needs_authority = true;  // An authority that the system trusts must have issued it for this host.
};

// Ends a handshake with the wrong server, before any secret is sent. The system's verdict on a certificate
// can take seconds, so a handshake that meets a new one is interrupted: see ask_system().
class CertificateCheck {
 public:
  // A TLS stream can pause its handshake. libcurl's must fail, and be repeated.
  enum class Interruption { pause, fail };

  CertificateCheck(std::string host, const TlsTrust& trust, Interruption interruption)
      : host_(std::move(host)), trust_(trust), interruption_(interruption) {}
  CertificateCheck(const CertificateCheck&) = delete;
  CertificateCheck& operator=(const CertificateCheck&) = delete;

  // This check must outlive the context's connections.
  void install(ssl_ctx_st* context);

  // Whether the last handshake was interrupted for the system's verdict.
  bool needs_verdict() const { return unjudged_chain_ != nullptr; }
  // Gets that verdict off the loop, and then calls `on_verdict`, unless this check is gone.
  void ask_system(Loop& loop, Task on_verdict);

  const Hash& fingerprint() const { return fingerprint_; }
  // Call this when data arrives, which shows that the server needs no client certificate.
  void note_data() { was_asked_for_certificate_ = false; }
  // The reason, if the connection has failed over the server's certificate or a missing client certificate.
  std::optional<std::string> cause_of_failure() const;

 private:
  std::optional<std::string> objection_to(x509_store_ctx_st* chain);

  std::string host_;
  TlsTrust trust_;
  Interruption interruption_;
  Hash fingerprint_{};
  std::shared_ptr<stack_st_X509> unjudged_chain_;
  std::map<Hash, std::optional<std::string>> verdicts_;  // By fingerprint: why the system does not trust it.
  std::optional<std::string> objection_;
  bool was_asked_for_certificate_ = false;
  Lifetime lifetime_;
};

}  // namespace sluice
