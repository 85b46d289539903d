#include <openssl/err.h>
#include <openssl/ssl.h>

#include <array>
#include <stdexcept>
#include <string_view>

#include "net/io/layer.h"
#include "net/io/lookup.h"

namespace sluice {
namespace {

using Ssl = std::unique_ptr<SSL, decltype(&SSL_free)>;

std::string last_error() {
  const auto error = ERR_peek_last_error();
  const char* const reason = ERR_reason_error_string(error);
  ERR_clear_error();
  switch (ERR_GET_REASON(error)) {
    case SSL_R_UNSUPPORTED_PROTOCOL:
    case SSL_R_TLSV1_ALERT_PROTOCOL_VERSION:
      return "the server has only versions older than 1.2, which are not safe";
    case SSL_R_WRONG_VERSION_NUMBER:
    case SSL_R_PACKET_LENGTH_TOO_LONG:
      return "the server answers in plain text. Choose the pool's TLS port, or turn TLS off";
    default:
      return reason ? reason : std::string(hung_up);
  }
}

// It reads from memory and writes to memory, and the stream beneath carries the bytes.
Ssl make_client(const std::string& host, CertificateCheck& check) {
  const std::unique_ptr<SSL_CTX, decltype(&SSL_CTX_free)> context(SSL_CTX_new(TLS_client_method()),
                                                                  SSL_CTX_free);
  if (context) check.install(context.get());
  Ssl ssl(SSL_new(context.get()), SSL_free);
  if (!ssl) throw std::runtime_error("cannot start TLS: " + last_error());
  SSL_set_options(ssl.get(), SSL_OP_NO_RENEGOTIATION);
  SSL_set_bio(ssl.get(), BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
  SSL_set_connect_state(ssl.get());
  if (address_bytes(host).empty()) SSL_set_tlsext_host_name(ssl.get(), host.c_str());
  return ssl;
}

class TlsStream final : public Layer {
 public:
  TlsStream(Loop& loop, const std::string& host, const TlsTrust& trust, Seconds timeout, const Dialer& dial,
            StreamEvents events)
      : Layer(loop, timeout, dial, std::move(events)),
        loop_(loop),
        check_(host, trust, CertificateCheck::Interruption::pause),
        ssl_(make_client(host, check_)) {}

  void write(std::string bytes) override {
    SSL_write(ssl_.get(), bytes.data(), static_cast<int>(bytes.size()));
    flush();
  }

  PeerInfo peer() const override {
    return {Layer::peer().address, SSL_get_version(ssl_.get()), to_hex(check_.fingerprint())};
  }

 private:
  void begin() override { shake_hands(); }

  void receive(std::string_view bytes) override {
    has_answered_ = true;
    BIO_write(SSL_get_rbio(ssl_.get()), bytes.data(), static_cast<int>(bytes.size()));
    if (!is_open() && !shake_hands()) return;
    for (std::array<char, 4096> text{};;) {
      ERR_clear_error();
      const int count = SSL_read(ssl_.get(), text.data(), static_cast<int>(text.size()));
      flush();
      if (count <= 0) return fail_unless_waiting(count);
      check_.note_data();
      if (!deliver({text.data(), static_cast<std::size_t>(count)})) return;
    }
  }

  // In TLS 1.3 a server turns a client down only after the handshake.
  std::string explain(const std::string& reason) const override {
    if (const auto cause = check_.cause_of_failure()) return "TLS: " + *cause;
    if (is_open() || !has_begun()) return reason;
    return "TLS: " + reason + (has_answered_ ? "" : ". Is this the pool's TLS port?");
  }

  // True once it is open, and still exists.
  bool shake_hands() {
    if (is_paused_) return false;
    ERR_clear_error();
    const int result = SSL_do_handshake(ssl_.get());
    flush();
    if (result == 1) return open();
    if (SSL_get_error(ssl_.get(), result) == SSL_ERROR_WANT_RETRY_VERIFY) {
      is_paused_ = true;
      check_.ask_system(loop_, [this] {
        is_paused_ = false;
        if (!has_failed()) receive({});
      });
    } else {
      fail_unless_waiting(result);
    }
    return false;
  }

  void fail_unless_waiting(int result) {
    if (SSL_get_error(ssl_.get(), result) != SSL_ERROR_WANT_READ) fail(last_error());
  }

  void flush() {
    std::string bytes(BIO_ctrl_pending(SSL_get_wbio(ssl_.get())), '\0');
    if (!bytes.empty()) BIO_read(SSL_get_wbio(ssl_.get()), bytes.data(), static_cast<int>(bytes.size()));
    send(std::move(bytes));
  }

  Loop& loop_;
  CertificateCheck check_;
  Ssl ssl_;
  bool has_answered_ = false;
  bool is_paused_ = false;  // For the system's verdict on the certificate.
};

}  // namespace

std::unique_ptr<Stream> connect_tls(Loop& loop, const std::string& host, const TlsTrust& trust,
                                    Seconds timeout, const Dialer& dial, StreamEvents events) {
  return std::make_unique<TlsStream>(loop, host, trust, timeout, dial, std::move(events));
}

}  // namespace sluice
