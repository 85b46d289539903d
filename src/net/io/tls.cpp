#include "net/io/tls.h"

#include <fmt/format.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>
#include <array>
#include <stdexcept>
#include <string_view>
#include "net/io/layer.h"
#include "net/io/lookup.h"
#include "platform/roots.h"

namespace sluice {
namespace {

using Ssl = std::unique_ptr<SSL, decltype(&SSL_free)>;

std::string last_error() {
  const char* const reason = ERR_reason_error_string(ERR_peek_last_error());
  ERR_clear_error();
  return reason ? reason : "the other side hung up";
}

// It reads from memory and writes to memory, and the stream beneath carries the bytes.
Ssl make_client(const std::string& host, bool verify) {
  const std::unique_ptr<SSL_CTX, decltype(&SSL_CTX_free)> context(SSL_CTX_new(TLS_client_method()),
                                                                  SSL_CTX_free);
  if (context && verify) trust_system_roots(context.get());
  Ssl ssl(SSL_new(context.get()), SSL_free);
  if (!ssl) throw std::runtime_error("cannot start TLS: " + last_error());
  SSL_set_min_proto_version(ssl.get(), TLS1_2_VERSION);
  SSL_set_options(ssl.get(), SSL_OP_NO_RENEGOTIATION);
  SSL_set_bio(ssl.get(), BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
  SSL_set_connect_state(ssl.get());
  if (address_bytes(host).empty()) SSL_set_tlsext_host_name(ssl.get(), host.c_str());
  if (SSL_set1_host(ssl.get(), host.c_str()) != 1 && verify)
    throw std::runtime_error("TLS cannot check the name " + host);
  return ssl;
}

class TlsStream final : public Layer {
 public:
  TlsStream(Loop& loop, const std::string& host, const TlsSettings& settings, Seconds timeout,
            const Dialer& dial, StreamEvents events)
      : Layer(loop, "TLS", timeout, dial, std::move(events)),
        settings_(settings),
        ssl_(make_client(host, settings.verify)) {}

  void write(std::string bytes) override {
    SSL_write(ssl_.get(), bytes.data(), static_cast<int>(bytes.size()));
    flush();
  }

  PeerInfo peer() const override {
    return {Layer::peer().address, SSL_get_version(ssl_.get()), to_hex(fingerprint_)};
  }

 private:
  void begin() override { shake_hands(); }

  void receive(std::string_view bytes) override {
    BIO_write(SSL_get_rbio(ssl_.get()), bytes.data(), static_cast<int>(bytes.size()));
    if (!is_open() && !shake_hands()) return;
    for (std::array<char, 4096> text{};;) {
      ERR_clear_error();
      const int count = SSL_read(ssl_.get(), text.data(), static_cast<int>(text.size()));
      flush();
      if (count <= 0) return fail_unless_waiting(count);
      if (!deliver({text.data(), static_cast<std::size_t>(count)})) return;
    }
  }

  // True once it is open, and still exists.
  bool shake_hands() {
    ERR_clear_error();
    const int result = SSL_do_handshake(ssl_.get());
    flush();
    if (result != 1) {
      fail_unless_waiting(result);
      return false;
    }
    const std::string problem = check_certificate();
    if (problem.empty()) return open();
    fail(problem);
    return false;
  }

  std::string check_certificate() {
    const X509* const certificate = SSL_get0_peer_certificate(ssl_.get());
    if (!certificate || X509_digest(certificate, EVP_sha256(), fingerprint_.data(), nullptr) != 1)
      return "the server has no certificate";
    if (settings_.pin && settings_.pin != fingerprint_) {
      return fmt::format("the certificate's fingerprint is {}, but tls-fingerprint says {}",
                         to_hex(fingerprint_), to_hex(*settings_.pin));
    }
    const long verdict = SSL_get_verify_result(ssl_.get());
    if (!settings_.verify || verdict == X509_V_OK) return "";
    return fmt::format("the certificate is not trusted: {}", X509_verify_cert_error_string(verdict));
  }

  void fail_unless_waiting(int result) {
    if (SSL_get_error(ssl_.get(), result) == SSL_ERROR_WANT_READ) return;
    fail(last_error() + (is_open() ? "" : ". Is this the pool's TLS port?"));
  }

  void flush() {
    std::string bytes(BIO_ctrl_pending(SSL_get_wbio(ssl_.get())), '\0');
    if (!bytes.empty()) BIO_read(SSL_get_wbio(ssl_.get()), bytes.data(), static_cast<int>(bytes.size()));
    send(std::move(bytes));
  }

  TlsSettings settings_;
  Ssl ssl_;
  Hash fingerprint_{};
};

}  // namespace

std::unique_ptr<Stream> connect_tls(Loop& loop, const std::string& host, const TlsSettings& settings,
                                    Seconds timeout, const Dialer& dial, StreamEvents events) {
  return std::make_unique<TlsStream>(loop, host, settings, timeout, dial, std::move(events));
}

}  // namespace sluice
