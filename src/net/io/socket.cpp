#include "net/io/socket.h"

#include <algorithm>
#include <array>
#include <optional>

#include "base/text.h"
#include "net/io/handle.h"
#include "net/io/lookup.h"

namespace sluice {
namespace {

constexpr const char* loopback = "127.0.0.1";
constexpr unsigned tcp_keepalive_seconds = 60;

Handle<uv_stream_t> open_socket(Loop& loop, void* owner, uv_handle_type type) {
  void* const handle = type == UV_TCP ? static_cast<void*>(open_handle(loop, owner, uv_tcp_init).release())
                                      : open_handle(loop, owner, uv_pipe_init, 0).release();
  return Handle<uv_stream_t>(static_cast<uv_stream_t*>(handle));
}

uv_tcp_t* as_tcp(const Handle<uv_stream_t>& socket) {
  return socket && socket->type == UV_TCP ? reinterpret_cast<uv_tcp_t*>(socket.get()) : nullptr;
}

uv_pipe_t* as_pipe(const Handle<uv_stream_t>& socket) {
  return reinterpret_cast<uv_pipe_t*>(socket.get());
}

class Socket final : public Stream {
 public:
  Socket(Loop& loop, StreamEvents events) : loop_(loop), events_(std::move(events)), timer_(loop) {}

  void connect(const Endpoint& endpoint, Seconds timeout) {
    lookup_.emplace(loop_, endpoint, timeout, [this, timeout](const LookupResult& found) {
      lookup_.reset();
      untried_.assign(found.addresses.rbegin(), found.addresses.rend());
      time_per_address_ = timeout / std::clamp<std::size_t>(untried_.size(), 1, 4);
      try_next_address(found.error);
    });
  }

  void connect(const std::string& pipe_name) {
    socket_ = open_socket(loop_, this, UV_NAMED_PIPE);
    uv_pipe_connect(new uv_connect_t{}, as_pipe(socket_), pipe_name.c_str(), on_connected);
  }

  void accept(uv_stream_t* listener) {
    socket_ = open_socket(loop_, this, listener->type);
    if (!has_failed(uv_accept(listener, socket_.get()))) start_reading();
  }

  void write(std::string bytes) override {
    if (!socket_) return;
    if (uv_stream_get_write_queue_size(socket_.get()) + bytes.size() > limits::unsent_bytes)
      return close_soon("the other side has stopped reading");
    auto* const write = new Write{.bytes = std::move(bytes)};
    write->request.data = write;
    const uv_buf_t buffer = uv_buf_init(write->bytes.data(), static_cast<unsigned>(write->bytes.size()));
    if (has_failed(uv_write(&write->request, socket_.get(), &buffer, 1, on_written))) delete write;
  }

  PeerInfo peer() const override {
    sockaddr_storage address{};
    int size = sizeof address;
    const uv_tcp_t* const tcp = as_tcp(socket_);
    if (!tcp || uv_tcp_getpeername(tcp, reinterpret_cast<sockaddr*>(&address), &size) != 0) return {};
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

    socket_ = open_socket(loop_, this, UV_TCP);
    auto* const request = new uv_connect_t{};
    const int status =
        uv_tcp_connect(request, as_tcp(socket_), reinterpret_cast<const sockaddr*>(&address), on_connected);
    if (status < 0) {
      delete request;
      return try_next_address(uv_strerror(status));
    }
    timer_.once(time_per_address_,
                [this] { try_next_address("timed out after " + format_duration(time_per_address_)); });
  }

  static void on_connected(uv_connect_t* request, int status) {
    const std::unique_ptr<uv_connect_t> finished(request);
    with_owner<Socket>(request->handle, [&](Socket& self) {
      if (status < 0) return self.try_next_address(uv_strerror(status));
      self.timer_.cancel();
      self.start_reading();
      notify(self.events_.on_open);
    });
  }

  void start_reading() {
    if (uv_tcp_t* const tcp = as_tcp(socket_)) {
      uv_tcp_nodelay(tcp, 1);
      uv_tcp_keepalive(tcp, 1, tcp_keepalive_seconds);
    }
    const auto allocate = [](uv_handle_t* handle, std::size_t /*suggested*/, uv_buf_t* buffer) {
      auto& memory = static_cast<Socket*>(handle->data)->buffer_;
      *buffer = uv_buf_init(memory.data(), static_cast<unsigned>(memory.size()));
    };
    has_failed(uv_read_start(socket_.get(), allocate, on_read));
  }

  static void on_read(uv_stream_t* stream, ssize_t size, const uv_buf_t* buffer) {
    with_owner<Socket>(stream, [&](Socket& self) {
      if (size == UV_EOF || size == UV_ECONNRESET) return self.close(std::string(hung_up));
      if (size < 0) return self.close(uv_strerror(static_cast<int>(size)));
      // The receiver gets a copy, since it may destroy the socket and its buffer.
      if (size > 0) notify(self.events_.on_data, std::string(buffer->base, static_cast<std::size_t>(size)));
    });
  }

  static void on_written(uv_write_t* request, int status) {
    const std::unique_ptr<Write> finished(static_cast<Write*>(request->data));
    with_owner<Socket>(request->handle, [&](Socket& self) {
      if (status < 0) return self.close(uv_strerror(status));
      notify(self.events_.on_written);
    });
  }

  // Closes the socket if a call to libuv has returned an error.
  bool has_failed(int status) {
    if (status < 0) close_soon(uv_strerror(status));
    return status < 0;
  }

  void close(const std::string& reason) {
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
  std::vector<sockaddr_storage> untried_;  // The host's remaining addresses, with the next one last.
  Seconds time_per_address_{};
  Handle<uv_stream_t> socket_;
  std::array<char, 16 << 10> buffer_{};
};

}  // namespace

std::unique_ptr<Stream> connect_tcp(Loop& loop, const Endpoint& endpoint, Seconds timeout,
                                    StreamEvents events) {
  auto socket = std::make_unique<Socket>(loop, std::move(events));
  socket->connect(endpoint, timeout);
  return socket;
}

std::unique_ptr<Stream> connect_pipe(Loop& loop, const std::string& name, StreamEvents events) {
  auto socket = std::make_unique<Socket>(loop, std::move(events));
  socket->connect(name);
  return socket;
}

Listener::Listener(Loop& loop, Task on_connection)
    : loop_(loop), on_connection_(std::move(on_connection)), socket_(open_socket(loop, this, UV_TCP)) {
  sockaddr_in any_port{};
  uv_ip4_addr(loopback, 0, &any_port);
  check_uv(uv_tcp_bind(as_tcp(socket_), reinterpret_cast<sockaddr*>(&any_port), 0), "bind to 127.0.0.1");
  listen();
}

Listener::Listener(Loop& loop, const std::string& pipe_name, Task on_connection)
    : loop_(loop), on_connection_(std::move(on_connection)), socket_(open_socket(loop, this, UV_NAMED_PIPE)) {
  check_uv(uv_pipe_bind(as_pipe(socket_), pipe_name.c_str()), "make a pipe");
  listen();
}

void Listener::listen() {
  const auto on_connection = [](uv_stream_t* socket, int status) {
    if (status == 0) with_owner<Listener>(socket, [](Listener& it) { notify(it.on_connection_); });
  };
  check_uv(uv_listen(socket_.get(), SOMAXCONN, on_connection), "listen for connections");
}

Endpoint Listener::address() const {
  sockaddr_in bound{};
  int size = sizeof bound;
  check_uv(uv_tcp_getsockname(as_tcp(socket_), reinterpret_cast<sockaddr*>(&bound), &size), "find the port");
  return {loopback, ntohs(bound.sin_port)};
}

std::unique_ptr<Stream> Listener::accept(StreamEvents events) {
  auto socket = std::make_unique<Socket>(loop_, std::move(events));
  socket->accept(socket_.get());
  return socket;
}

}  // namespace sluice
