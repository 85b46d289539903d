// Streams that run on top of another stream: SOCKS5, TLS, lines of text and WebSocket.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/endpoint.h"
#include "base/text.h"
#include "net/io/certificate.h"
#include "net/io/loop.h"
#include "net/io/stream.h"

namespace sluice {

// The base of those streams. A layer opens when its handshake over the stream beneath it is done.
class Layer : public Stream {
 public:
  PeerInfo peer() const override { return beneath_ ? beneath_->peer() : PeerInfo{}; }

 protected:
  Layer(Loop& loop, Seconds timeout, const Dialer& dial, StreamEvents events)
      : events_(std::move(events)),
        deadline_(loop),
        beneath_(dial({.on_open =
                           [this, timeout] {
                             has_begun_ = true;
                             deadline_.once(timeout, [this, timeout] {
                               fail("timed out after " + format_duration(timeout));
                             });
                             begin();
                           },
                       .on_data = [this](std::string_view bytes) { receive(bytes); },
                       .on_closed = [this](const std::string& reason) { fail(reason); }})) {}

  bool has_begun() const { return has_begun_; }
  bool is_open() const { return is_open_; }
  bool has_failed() const { return !beneath_; }
  void send(std::string bytes) {
    if (beneath_ && !bytes.empty()) beneath_->write(std::move(bytes));
  }

  // These may destroy the layer. The first two return whether it still exists.
  bool open() {
    is_open_ = true;
    deadline_.cancel();
    const auto self = lifetime_.watch();
    notify(events_.on_open);
    return !self.expired();
  }
  bool deliver(std::string_view bytes) {
    const auto self = lifetime_.watch();
    notify(events_.on_data, bytes);
    return !self.expired();
  }
  void fail(const std::string& reason) {
    if (!beneath_) return;
    const std::string explained = explain(reason);
    deadline_.cancel();
    beneath_.reset();
    notify(events_.on_closed, explained);
  }

 private:
  virtual void begin() = 0;  // Starts the handshake.
  virtual void receive(std::string_view bytes) = 0;
  // Adds what this layer knows to the reason for a failure.
  virtual std::string explain(const std::string& reason) const { return reason; }

  StreamEvents events_;
  Timer deadline_;
  bool has_begun_ = false;
  bool is_open_ = false;
  std::unique_ptr<Stream> beneath_;
  Lifetime lifetime_;
};

// Through a SOCKS5 proxy. A host's name goes to the proxy unresolved, as Tor needs.
std::unique_ptr<Stream> connect_socks5(Loop& loop, const Endpoint& proxy, const Endpoint& target,
                                       Seconds timeout, StreamEvents events);

// The stream opens only once the server's certificate has passed.
std::unique_ptr<Stream> connect_tls(Loop& loop, const std::string& host, const TlsTrust& trust,
                                    Seconds timeout, const Dialer& dial, StreamEvents events);

// Cuts a stream into lines, however its reads split or join them.
class LineSplitter {
 public:
  // Takes bytes from the front of `input` up to a line's end, and returns the line without its LF or CRLF.
  // With no line end there, it keeps them all for the next call. Throws length_error if a line is too long.
  std::optional<std::string> next(std::string_view& input);

  bool in_mid_line() const { return !unfinished_.empty(); }

 private:
  std::string unfinished_;
};

// A stream of messages: each write is one line, and so is each on_data. A line must end within `timeout`.
std::unique_ptr<Stream> frame_lines(Loop& loop, Seconds timeout, const Dialer& dial, StreamEvents events);

// False for a build without the library wslay.
bool has_websockets();

// A stream of messages: each write is one text message, and so is each on_data. A ping is answered, and
// passed on as an empty message. The path must need no escapes.
std::unique_ptr<Stream> frame_websocket(Loop& loop, const Endpoint& server, const std::string& path,
                                        Seconds timeout, const Dialer& dial, StreamEvents events);

}  // namespace sluice
