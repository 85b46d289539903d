#include <openssl/x509_vfy.h>

#include "platform/folders.h"
#include "platform/native.h"

namespace sluice {

void native::add_system_roots(x509_store_st* store) {
  for (const char* bundle : {"/etc/ssl/certs/ca-certificates.crt",                 // Debian, Ubuntu, Arch
                             "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",  // Fedora, Red Hat
                             "/etc/pki/tls/certs/ca-bundle.crt",                   // The same, of old
                             "/etc/ssl/ca-bundle.pem",                             // openSUSE
                             "/etc/ssl/cert.pem"}) {                               // Alpine
    if (X509_STORE_load_file(store, system_path(bundle).c_str()) == 1) return;
  }
  X509_STORE_set_default_paths(store);  // Right where OpenSSL was built for this very system, as in Termux.
}

}  // namespace sluice
