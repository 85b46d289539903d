#include "net/io/tcp.h"

#include <algorithm>
#include <array>
#include <optional>

#include "base/text.h"
#include "net/io/handle.h"
#include "net/io/limits.h"
#include "net/io/lookup.h"

namespace sluice {
namespace {

constexpr const char* loopback = "127.0.0.1";
constexpr unsigned idle_seconds_before_probes = 60;

uv_stream_t* as_stream(const Handle<uv_tcp_t>& socket) {
  return reinterpret_cast<uv_stream_t*>(socket.get());
}

class TcpStream final : public Stream {
 public:
  TcpStream(Loop& loop, StreamEvents events) : loop_(loop), events_(std::move(events)), timer_(loop) {}

  void connect(const Endpoint& endpoint, Seconds timeout) {
    timer_.once(timeout, [this] { close("the look-up of the name timed out"); });
    lookup_.emplace(loop_, endpoint, [this, timeout](const LookupResult& found) {
      lookup_.reset();
      untried_.assign(found.addresses.rbegin(), found.addresses.rend());
      time_per_address_ = timeout / std::clamp<std::size_t>(untried_.size(), 1, 4);
      try_next_address("the name was not found: " + found.error);
    });
  }

  void accept(uv_stream_t* listener) {
    socket_ = open_handle(loop_, this, uv_tcp_init);
    check_uv(uv_accept(listener, as_stream(socket_)), "accept a connection");
    start_reading();
  }

  void write(std::string bytes) override {
    if (!socket_) return;
    if (uv_stream_get_write_queue_size(as_stream(socket_)) + bytes.size() > limits::unsent_bytes) {
      return close_soon("the other side has stopped reading");
    }
    auto* const sending = new Write{.bytes = std::move(bytes)};
    sending->request.data = sending;
    const uv_buf_t buffer = uv_buf_init(sending->bytes.data(), static_cast<unsigned>(sending->bytes.size()));
    if (const int status = uv_write(&sending->request, as_stream(socket_), &buffer, 1, on_written);
        status < 0) {
      delete sending;
      close_soon(uv_strerror(status));
    }
  }

  PeerInfo peer() const override {
    sockaddr_storage address{};
    int size = sizeof address;
    if (!socket_ || uv_tcp_getpeername(socket_.get(), reinterpret_cast<sockaddr*>(&address), &size) != 0)
      return {};
    return {.address = numeric_address(address)};
  }

 private:
  struct Write {
    uv_write_t request{};
    std::string bytes;
  };

  void try_next_address(const std::string& last_error) {
    if (untried_.empty()) return close(last_error);
    const sockaddr_storage address = untried_.back();
    untried_.pop_back();

    socket_ = open_handle(loop_, this, uv_tcp_init);
    auto* const request = new uv_connect_t{};
    const int status =
        uv_tcp_connect(request, socket_.get(), reinterpret_cast<const sockaddr*>(&address), on_connected);
    if (status < 0) {
      delete request;
      return try_next_address(uv_strerror(status));
    }
    timer_.once(time_per_address_,
                [this] { try_next_address("timed out after " + format_duration(time_per_address_)); });
  }

  static void on_connected(uv_connect_t* request, int status) {
    const std::unique_ptr<uv_connect_t> finished(request);
    with_owner<TcpStream>(request->handle, [&](TcpStream& self) {
      if (status < 0) return self.try_next_address(uv_strerror(status));
      self.timer_.cancel();
      self.start_reading();
      notify(self.events_.on_open);
    });
  }

  void start_reading() {
    uv_tcp_nodelay(socket_.get(), 1);
    uv_tcp_keepalive(socket_.get(), 1, idle_seconds_before_probes);
    const auto lend_buffer = [](uv_handle_t* handle, std::size_t /*suggested*/, uv_buf_t* buffer) {
      auto& memory = static_cast<TcpStream*>(handle->data)->buffer_;
      *buffer = uv_buf_init(memory.data(), static_cast<unsigned>(memory.size()));
    };
    if (const int status = uv_read_start(as_stream(socket_), lend_buffer, on_read); status < 0) {
      close_soon(uv_strerror(status));
    }
  }

  static void on_read(uv_stream_t* stream, ssize_t size, const uv_buf_t* buffer) {
    with_owner<TcpStream>(stream, [&](TcpStream& self) {
      if (size == UV_EOF || size == UV_ECONNRESET) return self.close(std::string(hung_up));
      if (size < 0) return self.close(uv_strerror(static_cast<int>(size)));
      // A copy, since the receiver may destroy the stream, and the buffer with it.
      if (size > 0) notify(self.events_.on_data, std::string(buffer->base, static_cast<std::size_t>(size)));
    });
  }

  static void on_written(uv_write_t* request, int status) {
    const std::unique_ptr<Write> finished(static_cast<Write*>(request->data));
    if (status == 0) return;
    with_owner<TcpStream>(request->handle, [&](TcpStream& self) { self.close(uv_strerror(status)); });
  }

  void close(const std::string& reason) {
    lookup_.reset();
    socket_.reset();
    timer_.cancel();
    notify(events_.on_closed, reason);
  }

  void close_soon(const std::string& reason) {
    socket_.reset();
    timer_.once(Seconds(0), [this, reason] { close(reason); });
  }

  Loop& loop_;
  StreamEvents events_;
  Timer timer_;
  std::optional<Lookup> lookup_;
  std::vector<sockaddr_storage> untried_;  // The next one last.
  Seconds time_per_address_{};
  Handle<uv_tcp_t> socket_;
  std::array<char, 16 << 10> buffer_{};
};

}  // namespace

std::unique_ptr<Stream> connect_tcp(Loop& loop, const Endpoint& endpoint, Seconds timeout,
                                    StreamEvents events) {
  auto stream = std::make_unique<TcpStream>(loop, std::move(events));
  stream->connect(endpoint, timeout);
  return stream;
}

LoopbackListener::LoopbackListener(Loop& loop, Task on_caller)
    : loop_(loop), on_caller_(std::move(on_caller)), socket_(open_handle(loop, this, uv_tcp_init)) {
  const auto on_connection = [](uv_stream_t* socket, int status) {
    if (status == 0)
      with_owner<LoopbackListener>(socket, [](LoopbackListener& it) { notify(it.on_caller_); });
  };
  sockaddr_in any_port{};
  uv_ip4_addr(loopback, 0, &any_port);
  check_uv(uv_tcp_bind(socket_.get(), reinterpret_cast<const sockaddr*>(&any_port), 0), "bind to 127.0.0.1");
  check_uv(uv_listen(as_stream(socket_), SOMAXCONN, on_connection), "listen on 127.0.0.1");
}

Endpoint LoopbackListener::address() const {
  sockaddr_in bound{};
  int size = sizeof bound;
  check_uv(uv_tcp_getsockname(socket_.get(), reinterpret_cast<sockaddr*>(&bound), &size), "find the port");
  return {loopback, ntohs(bound.sin_port)};
}

std::unique_ptr<Stream> LoopbackListener::accept(StreamEvents events) {
  auto stream = std::make_unique<TcpStream>(loop_, std::move(events));
  stream->accept(as_stream(socket_));
  return stream;
}

}  // namespace sluice
