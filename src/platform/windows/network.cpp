#include "platform/network.h"

#include <uv.h>

#include <wincrypt.h>

// OpenSSL takes back the names that wincrypt.h makes macros of, if it comes second.
#include <openssl/x509.h>

#include <memory>
#include <system_error>

#include "platform/native.h"

namespace sluice {
namespace {

// Null if Windows cannot read the certificate.
std::shared_ptr<const CERT_CONTEXT> add_certificate(HCERTSTORE store, X509* certificate) {
  unsigned char* bytes = nullptr;
  const int size = i2d_X509(certificate, &bytes);
  const CERT_CONTEXT* added = nullptr;
  if (size > 0)
    CertAddEncodedCertificateToStore(store, X509_ASN_ENCODING, bytes, static_cast<DWORD>(size),
                                     CERT_STORE_ADD_ALWAYS, &added);
  OPENSSL_free(bytes);
  return {added, CertFreeCertificateContext};
}

}  // namespace

std::string local_socket_name(const std::filesystem::path& path) {
  return R"(\\.\pipe\sluice-)" + std::to_string(hash_value(path));
}

void cut_connection(std::uintptr_t socket) {
  shutdown(socket, SD_BOTH);
}

std::string last_socket_error() {
  return std::system_category().message(WSAGetLastError());
}

// A copy of the root store would not do: Windows downloads most roots only when it builds a chain.
std::optional<std::string> native::why_untrusted_by_system(STACK_OF(X509) * chain) {
  const auto describe = [](DWORD error) { return std::system_category().message(static_cast<int>(error)); };
  const std::shared_ptr<void> sent(CertOpenStore(CERT_STORE_PROV_MEMORY, 0, 0, 0, nullptr),
                                   [](HCERTSTORE store) { CertCloseStore(store, 0); });
  for (int i = 1; i < sk_X509_num(chain); ++i) add_certificate(sent.get(), sk_X509_value(chain, i));
  const auto server = add_certificate(sent.get(), sk_X509_value(chain, 0));

  auto* usage = const_cast<char*>(szOID_PKIX_KP_SERVER_AUTH);
  CERT_CHAIN_PARA wanted{.cbSize = sizeof wanted, .RequestedUsage = {USAGE_MATCH_TYPE_AND, {1, &usage}}};
  const CERT_CHAIN_CONTEXT* built = nullptr;
  if (!server ||
      !CertGetCertificateChain(nullptr, server.get(), nullptr, sent.get(), &wanted, 0, nullptr, &built))
    return describe(GetLastError());
  const std::shared_ptr<const CERT_CHAIN_CONTEXT> owner(built, CertFreeCertificateChain);

  SSL_EXTRA_CERT_CHAIN_POLICY_PARA any_name{};
  any_name.cbSize = sizeof any_name;
  any_name.dwAuthType = AUTHTYPE_SERVER;
  CERT_CHAIN_POLICY_PARA policy{.cbSize = sizeof policy, .pvExtraPolicyPara = &any_name};
  CERT_CHAIN_POLICY_STATUS status{.cbSize = sizeof status};
  if (!CertVerifyCertificateChainPolicy(CERT_CHAIN_POLICY_SSL, built, &policy, &status))
    return describe(GetLastError());
  if (status.dwError != 0) return describe(status.dwError);
  // Wine's policy passes a chain that reaches no root.
  if (built->TrustStatus.dwErrorStatus != CERT_TRUST_NO_ERROR) return "it does not lead to a trusted root";
  return std::nullopt;
}

}  // namespace sluice
