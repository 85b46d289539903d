#include "platform/network.h"

#include <fcntl.h>
#include <openssl/x509_vfy.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <cerrno>
#include <memory>
#include <system_error>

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

std::string local_socket_name(const std::filesystem::path& path) {
  if (path.native().size() < sizeof(sockaddr_un::sun_path)) return path;
  // A shorter way to the same place. The folder stays open, since libuv needs the name again to remove it.
  const int folder = open(path.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  return "/proc/self/fd/" + std::to_string(folder) + '/' + path.filename().string();
}

void cut_connection(std::uintptr_t socket) {
  shutdown(static_cast<int>(socket), SHUT_RDWR);
}

std::string last_socket_error() {
  return std::generic_category().message(errno);
}

std::optional<std::string> native::why_untrusted_by_system(stack_st_X509* chain) {
  static const auto roots = load_system_roots();
  return why_untrusted_by(roots.get(), chain);
}

}  // namespace sluice
