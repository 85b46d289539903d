#include "platform/roots.h"

#include <openssl/err.h>
#include <openssl/ssl.h>

#include <memory>

#include "platform/native.h"

namespace sluice {

void trust_system_roots(ssl_ctx_st* context) {
  const auto file = native::path_from("SSL_CERT_FILE");
  const auto folder = native::path_from("SSL_CERT_DIR");
  if (file) SSL_CTX_load_verify_file(context, file->string().c_str());
  if (folder) SSL_CTX_load_verify_dir(context, folder->string().c_str());
  if (!file && !folder) {
    // Read once, since that holds up the loop for a tenth of a second.
    static const auto roots = [] {
      std::shared_ptr<X509_STORE> store(X509_STORE_new(), X509_STORE_free);
      native::add_system_roots(store.get());
      return store;
    }();
    SSL_CTX_set1_cert_store(context, roots.get());
  }
  ERR_clear_error();
}

}  // namespace sluice
