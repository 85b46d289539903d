#include <stdexcept>

#include "net/io/layer.h"

#ifdef SLUICE_HAS_WSLAY

#include <fmt/format.h>
#include <openssl/evp.h>
#include <openssl/sha.h>
#include <wslay/wslay.h>

#include <algorithm>
#include <array>
#include <new>
#include <string_view>
#include <utility>
#include <vector>

#include "base/bytes.h"
#include "base/text.h"

namespace sluice {
namespace {

std::string to_base64(ByteView bytes) {
  Bytes text(2 * bytes.size() + 4);
  const int size = EVP_EncodeBlock(text.data(), bytes.data(), static_cast<int>(bytes.size()));
  return {text.begin(), text.begin() + size};
}

// HTTP's upgrade is made here. The frames are wslay's, which reads `incoming_` and writes `outgoing_`.
class WebSocket final : public Layer {
 public:
  WebSocket(Loop& loop, const Endpoint& server, std::string path, Seconds timeout, const Dialer& dial,
            StreamEvents events)
      : Layer(loop, timeout, dial, std::move(events)), host_(server.text()), path_(std::move(path)) {
    const wslay_event_callbacks callbacks{.recv_callback = read_bytes,
                                          .send_callback = write_bytes,
                                          .genmask_callback = make_mask,
                                          .on_msg_recv_callback = take_message};
    wslay_event_context_ptr context = nullptr;
    if (wslay_event_context_client_init(&context, &callbacks, this) != 0) throw std::bad_alloc();
    frames_.reset(context);
    wslay_event_config_set_max_recv_msg_length(context, limits::line_bytes);
  }

  void write(std::string text) override {
    const wslay_event_msg message{WSLAY_TEXT_FRAME, bytes_of(text).data(), text.size()};
    wslay_event_queue_msg(frames_.get(), &message);
    flush();
  }

 private:
  void begin() override {
    send(
        fmt::format("GET {} HTTP/1.1\r\nHost: {}\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
                    "Sec-WebSocket-Key: {}\r\nSec-WebSocket-Version: 13\r\n\r\n",
                    path_, host_, key_));
  }

  void receive(std::string_view bytes) override {
    incoming_ += bytes;
    if (!is_open() && !finish_upgrade()) return;
    const bool is_valid = wslay_event_recv(frames_.get()) == 0 && wslay_event_want_read(frames_.get()) != 0;
    flush();
    for (const std::string& message : std::exchange(messages_, {})) {
      if (!deliver(message)) return;
    }
    if (wslay_event_get_close_received(frames_.get()) != 0) return fail(std::string(hung_up));
    if (!is_valid) fail("a WebSocket message is broken, or longer than " + format_size(limits::line_bytes));
  }

  // Whether frames follow, and the stream still exists.
  bool finish_upgrade() {
    constexpr std::string_view scheme = "HTTP/", empty_line = "\r\n\r\n";
    const std::size_t end = incoming_.find(empty_line);
    const bool may_be_http = scheme.starts_with(std::string_view(incoming_).substr(0, scheme.size()));
    if (may_be_http && end == std::string::npos && incoming_.size() <= limits::line_bytes) return false;
    if (!may_be_http || end == std::string::npos) {
      fail("this is not a web server. Is it the node's RPC port?");
      return false;
    }
    const std::string head = incoming_.substr(0, end);
    incoming_.erase(0, end + empty_line.size());
    if (head.starts_with("HTTP/1.1 101") && head.find(proof_of_key()) != std::string::npos) return open();
    const std::string words = fmt::format("{} {}", split(head, '\r').front(), incoming_);
    fail(fmt::format("the server refuses the WebSocket, and says \"{}\"", printable(trim(words), 300)));
    return false;
  }

  // The value of Sec-WebSocket-Accept, by which a server shows that it has understood the request.
  std::string proof_of_key() const {
    const std::string salted = key_ + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
    std::array<std::uint8_t, SHA_DIGEST_LENGTH> digest{};
    SHA1(bytes_of(salted).data(), salted.size(), digest.data());
    return to_base64(digest);
  }

  std::string explain(const std::string& reason) const override {
    return has_begun() && !is_open() ? "WebSocket: " + reason : reason;
  }

  void flush() {
    wslay_event_send(frames_.get());
    send(std::exchange(outgoing_, {}));
  }

  static ssize_t read_bytes(wslay_event_context_ptr context, std::uint8_t* into, std::size_t most,
                            int /*flags*/, void* self) {
    std::string& incoming = static_cast<WebSocket*>(self)->incoming_;
    const std::size_t count = incoming.copy(reinterpret_cast<char*>(into), most);
    incoming.erase(0, count);
    if (count > 0) return static_cast<ssize_t>(count);
    wslay_event_set_error(context, WSLAY_ERR_WOULDBLOCK);
    return -1;
  }

  static ssize_t write_bytes(wslay_event_context_ptr /*context*/, const std::uint8_t* bytes,
                             std::size_t count, int /*flags*/, void* self) {
    static_cast<WebSocket*>(self)->outgoing_.append(bytes, bytes + count);
    return static_cast<ssize_t>(count);
  }

  static int make_mask(wslay_event_context_ptr /*context*/, std::uint8_t* into, std::size_t count,
                       void* /*self*/) {
    std::ranges::copy(random_bytes(count), into);
    return 0;
  }

  static void take_message(wslay_event_context_ptr /*context*/, const wslay_event_on_msg_recv_arg* it,
                           void* self) {
    std::vector<std::string>& messages = static_cast<WebSocket*>(self)->messages_;
    if (it->opcode == WSLAY_TEXT_FRAME) messages.emplace_back(it->msg, it->msg + it->msg_length);
    if (it->opcode == WSLAY_PING) messages.emplace_back();
  }

  std::string host_;
  std::string path_;
  std::string key_ = to_base64(random_bytes(16));
  std::string incoming_, outgoing_;
  std::vector<std::string> messages_;
  std::unique_ptr<wslay_event_context, void (*)(wslay_event_context_ptr)> frames_{nullptr,
                                                                                  wslay_event_context_free};
};

}  // namespace

bool has_websockets() {
  return true;
}

std::unique_ptr<Stream> frame_websocket(Loop& loop, const Endpoint& server, const std::string& path,
                                        Seconds timeout, const Dialer& dial, StreamEvents events) {
  return std::make_unique<WebSocket>(loop, server, path, timeout, dial, std::move(events));
}

}  // namespace sluice

#else

namespace sluice {

bool has_websockets() {
  return false;
}

std::unique_ptr<Stream> frame_websocket(Loop&, const Endpoint&, const std::string&, Seconds, const Dialer&,
                                        StreamEvents) {
  throw std::logic_error("this build has no WebSocket");
}

}  // namespace sluice

#endif
