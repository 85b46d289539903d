#include "net/io/certificate.h"

#include <fmt/format.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include "net/io/lookup.h"
#include "platform/roots.h"

namespace sluice {

void CertificateCheck::install(SSL_CTX* context) {
  const auto check_server = [](X509_STORE_CTX* chain, void* self) {
    auto& check = *static_cast<CertificateCheck*>(self);
    check.objection_ = check.objection_to(chain);
    X509_STORE_CTX_set_error(chain, check.objection_ ? X509_V_ERR_CERT_REJECTED : X509_V_OK);
    return check.objection_ ? 0 : 1;
  };
  const auto note_request = [](SSL* ssl, X509** /*certificate*/, EVP_PKEY** /*key*/) {
    static_cast<CertificateCheck*>(SSL_CTX_get_app_data(SSL_get_SSL_CTX(ssl)))->was_asked_for_certificate_ =
        true;
    return 0;
  };
  if (trust_.needs_authority) trust_system_roots(context);
  SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
  SSL_CTX_set_verify(context, SSL_VERIFY_PEER, nullptr);
  SSL_CTX_set_cert_verify_callback(context, check_server, this);
  SSL_CTX_set_app_data(context, this);
  SSL_CTX_set_client_cert_cb(context, note_request);
}

std::optional<std::string> CertificateCheck::cause_of_failure() const {
  if (objection_ || !was_asked_for_certificate_) return objection_;
  return "the server wants a client's certificate, which sluice cannot give";
}

std::optional<std::string> CertificateCheck::objection_to(X509_STORE_CTX* chain) {
  if (X509_digest(X509_STORE_CTX_get0_cert(chain), EVP_sha256(), fingerprint_.data(), nullptr) != 1)
    return "the server's certificate cannot be read";
  if (trust_.pin && trust_.pin != fingerprint_) {
    return fmt::format("the certificate's fingerprint is {}, but tls-fingerprint says {}",
                       to_hex(fingerprint_), to_hex(*trust_.pin));
  }
  if (!trust_.needs_authority) return std::nullopt;

  X509_VERIFY_PARAM* const wanted = X509_STORE_CTX_get0_param(chain);
  const Bytes address = address_bytes(host_);
  const std::string name = host_.substr(0, host_.find_last_not_of('.') + 1);
  const int is_named = address.empty() ? X509_VERIFY_PARAM_set1_host(wanted, name.c_str(), 0)
                                       : X509_VERIFY_PARAM_set1_ip(wanted, address.data(), address.size());
  if (is_named == 1 && X509_verify_cert(chain) == 1) return std::nullopt;
  return fmt::format("the certificate is not trusted: {}. If it is the right one, add --tls-fingerprint {}",
                     X509_verify_cert_error_string(X509_STORE_CTX_get_error(chain)), to_hex(fingerprint_));
}

}  // namespace sluice
