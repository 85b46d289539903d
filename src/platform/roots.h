#pragma once

struct ssl_ctx_st;

namespace sluice {

// Has a TLS context trust the authorities that this system trusts, wherever it keeps them. SSL_CERT_FILE and
// SSL_CERT_DIR, if set, name others in their place.
void trust_system_roots(ssl_ctx_st* context);

}  // namespace sluice
