#include "platform/native.h"

#include <wincrypt.h>

// OpenSSL takes back the names that wincrypt.h makes macros of, if it comes second.
#include <openssl/x509.h>

namespace sluice {

void native::add_system_roots(x509_store_st* store) {
  HCERTSTORE roots = CertOpenSystemStoreW(0, L"ROOT");
  if (!roots) return;
  for (const CERT_CONTEXT* root = nullptr; (root = CertEnumCertificatesInStore(roots, root)) != nullptr;) {
    const unsigned char* bytes = root->pbCertEncoded;
    X509* const certificate = d2i_X509(nullptr, &bytes, static_cast<long>(root->cbCertEncoded));
    if (certificate) X509_STORE_add_cert(store, certificate);
    X509_free(certificate);
  }
  CertCloseStore(roots, 0);
}

}  // namespace sluice
