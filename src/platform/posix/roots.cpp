#include <openssl/x509_vfy.h>

#include <memory>

#include "platform/folders.h"
#include "platform/native.h"

namespace sluice {
namespace {

std::shared_ptr<X509_STORE> load_system_roots() {
  std::shared_ptr<X509_STORE> store(X509_STORE_new(), X509_STORE_free);
  for (const char* bundle : {"/etc/ssl/certs/ca-certificates.crt",                 // Debian, Ubuntu, Arch
                             "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",  // Fedora, Red Hat
                             "/etc/pki/tls/certs/ca-bundle.crt",                   // The same, of old
                             "/etc/ssl/ca-bundle.pem",                             // openSUSE
                             "/etc/ssl/cert.pem"}) {                               // Alpine
    if (X509_STORE_load_file(store.get(), system_path(bundle).c_str()) == 1) return store;
  }
  // These are right where OpenSSL was built for this very system, as in Termux.
  X509_STORE_set_default_paths(store.get());
  return store;
}

}  // namespace

std::optional<std::string> native::why_untrusted_by_system(stack_st_X509* chain) {
  static const auto roots = load_system_roots();
  return why_untrusted_by(roots.get(), chain);
}

}  // namespace sluice
