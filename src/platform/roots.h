#pragma once

#include <optional>
#include <string>

struct stack_st_X509;

namespace sluice {

// Why this system does not trust a TLS server's certificates, of which the server's own is the first. Nothing
// if it does. The host's name is not checked. SSL_CERT_FILE and SSL_CERT_DIR, if set, name the trusted roots
// in place of the system's. This may take seconds, since Windows downloads a root that it lacks.
std::optional<std::string> why_untrusted(stack_st_X509* chain);

}  // namespace sluice
