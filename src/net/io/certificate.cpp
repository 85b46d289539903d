#include "net/io/certificate.h"

#include <fmt/format.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include "net/io/lookup.h"
#include "platform/network.h"

namespace sluice {

void CertificateCheck::install(SSL_CTX* context) {
  const auto check_server = [](X509_STORE_CTX* chain, void* self) {
    auto& check = *static_cast<CertificateCheck*>(self);
    check.objection_ = check.objection_to(chain);
    if (check.needs_verdict() && check.interruption_ == Interruption::pause) {
      auto* const ssl =
          static_cast<SSL*>(X509_STORE_CTX_get_ex_data(chain, SSL_get_ex_data_X509_STORE_CTX_idx()));
      return SSL_set_retry_verify(ssl) ? 1 : 0;
    }
    X509_STORE_CTX_set_error(chain, check.objection_ ? X509_V_ERR_CERT_REJECTED : X509_V_OK);
    return check.objection_ ? 0 : 1;
  };
  const auto note_request = [](SSL* ssl, X509** /*certificate*/, EVP_PKEY** /*key*/) {
    static_cast<CertificateCheck*>(SSL_CTX_get_app_data(SSL_get_SSL_CTX(ssl)))->was_asked_for_certificate_ =
        true;
    return 0;
  };
  SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
  SSL_CTX_set_verify(context, SSL_VERIFY_PEER, nullptr);
  SSL_CTX_set_cert_verify_callback(context, check_server, this);
  SSL_CTX_set_app_data(context, this);
  SSL_CTX_set_client_cert_cb(context, note_request);
}

void CertificateCheck::ask_system(Loop& loop, Task on_verdict) {
  const auto verdict = std::make_shared<std::optional<std::string>>();
  loop.run_in_background([verdict, chain = unjudged_chain_] { *verdict = why_untrusted(chain.get()); },
                         [this, self = lifetime_.watch(), verdict, fingerprint = fingerprint_,
                          on_verdict = std::move(on_verdict)] {
                           if (self.expired()) return;
                           verdicts_[fingerprint] = *verdict;
                           on_verdict();
                         });
}

std::optional<std::string> CertificateCheck::cause_of_failure() const {
  if (objection_ || !was_asked_for_certificate_) return objection_;
  return "the server wants a client certificate, which sluice cannot give";
}

std::optional<std::string> CertificateCheck::objection_to(X509_STORE_CTX* chain) {
  unjudged_chain_.reset();
  X509* const certificate = X509_STORE_CTX_get0_cert(chain);
  if (X509_digest(certificate, EVP_sha256(), fingerprint_.data(), nullptr) != 1)
    return "the server's certificate cannot be read";
  if (trust_.pin && trust_.pin != fingerprint_) {
    return fmt::format("the certificate's fingerprint is {}, but tls-fingerprint says {}",
                       to_hex(fingerprint_), to_hex(*trust_.pin));
  }
  if (!trust_.needs_authority) return std::nullopt;

  const auto verdict = verdicts_.find(fingerprint_);
  if (verdict == verdicts_.end()) {
    unjudged_chain_.reset(X509_chain_up_ref(X509_STORE_CTX_get0_untrusted(chain)),
                          [](STACK_OF(X509) * it) { sk_X509_pop_free(it, X509_free); });
    return "the system has not finished checking the certificate";
  }
  const Bytes address = address_bytes(host_);
  const std::string name = host_.substr(0, host_.find_last_not_of('.') + 1);
  const int is_named = address.empty() ? X509_check_host(certificate, name.c_str(), 0, 0, nullptr)
                                       : X509_check_ip(certificate, address.data(), address.size(), 0);
  if (is_named == 1 && !verdict->second) return std::nullopt;
  return fmt::format("the certificate is not trusted: {}. If it is the right one, add --tls-fingerprint {}",
                     verdict->second.value_or(address.empty() ? "hostname mismatch" : "IP address mismatch"),
                     to_hex(fingerprint_));
}

}  // namespace sluice
