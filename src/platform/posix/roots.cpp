#include "platform/roots.h"

#include <openssl/err.h>
#include <openssl/ssl.h>

#include "platform/folders.h"
#include "platform/native.h"

namespace sluice {

// OpenSSL's own idea of the place is that of the machine where it was built, so it comes last.
void trust_system_roots(ssl_ctx_st* context) {
  if (!native::folder_from("SSL_CERT_FILE") && !native::folder_from("SSL_CERT_DIR")) {
    for (const char* bundle : {"/etc/ssl/certs/ca-certificates.crt",  // Debian, Ubuntu, Arch, Gentoo
                               "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",  // Fedora, Red Hat
                               "/etc/pki/tls/certs/ca-bundle.crt",                   // The same, of old
                               "/etc/ssl/ca-bundle.pem",                             // openSUSE
                               "/etc/ssl/cert.pem"}) {                               // Alpine
      if (SSL_CTX_load_verify_file(context, system_path(bundle).c_str()) != 1) continue;
      SSL_CTX_load_verify_dir(context, system_path("/etc/ssl/certs").c_str());
      return ERR_clear_error();
    }
  }
  SSL_CTX_set_default_verify_paths(context);
  ERR_clear_error();
}

}  // namespace sluice
