#include "platform/network.h"

#include <openssl/x509.h>

#include <memory>

#include "platform/native.h"

namespace sluice {

std::optional<std::string> native::why_untrusted_by(X509_STORE* roots, STACK_OF(X509) * chain) {
  const std::unique_ptr<X509_STORE_CTX, decltype(&X509_STORE_CTX_free)> check(X509_STORE_CTX_new(),
                                                                              X509_STORE_CTX_free);
  if (!check || X509_STORE_CTX_init(check.get(), roots, sk_X509_value(chain, 0), chain) != 1)
    throw std::bad_alloc();
  X509_STORE_CTX_set_default(check.get(), "ssl_server");
  X509_VERIFY_PARAM_set_auth_level(X509_STORE_CTX_get0_param(check.get()),
                                   2);  // No SHA-1, and no short RSA key.
  if (X509_verify_cert(check.get()) == 1) return std::nullopt;
  return X509_verify_cert_error_string(X509_STORE_CTX_get_error(check.get()));
}

std::optional<std::string> why_untrusted(STACK_OF(X509) * chain) {
  const auto file = native::path_from("SSL_CERT_FILE");
  const auto folder = native::path_from("SSL_CERT_DIR");
  if (!file && !folder) return native::why_untrusted_by_system(chain);
  const std::shared_ptr<X509_STORE> roots(X509_STORE_new(), X509_STORE_free);
  if (file) X509_STORE_load_file(roots.get(), file->string().c_str());
  if (folder) X509_STORE_load_path(roots.get(), folder->string().c_str());
  return native::why_untrusted_by(roots.get(), chain);
}

}  // namespace sluice
