// TCP connections and local pipes. A pipe is a Unix socket, or a named pipe on Windows.
#pragma once

#include <memory>
#include <string>

#include "base/endpoint.h"
#include "net/io/loop.h"
#include "net/io/stream.h"

struct uv_stream_s;

namespace sluice {

// Tries each address of the host in turn. The DNS lookup may take `timeout`, and the addresses share another.
std::unique_ptr<Stream> connect_tcp(Loop& loop, const Endpoint& endpoint, Seconds timeout,
                                    StreamEvents events);
std::unique_ptr<Stream> connect_pipe(Loop& loop, const std::string& name, StreamEvents events);

// Waits for connections from this machine. `on_connection` must call accept().
class Listener {
 public:
  // On 127.0.0.1, at a port that the system picks.
  Listener(Loop& loop, Task on_connection);
  // On a pipe. Throws runtime_error if the name cannot be used.
  Listener(Loop& loop, const std::string& pipe_name, Task on_connection);
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;

  Endpoint address() const;  // Of a TCP listener.
  // The stream is open at once, so there is no on_open.
  std::unique_ptr<Stream> accept(StreamEvents events);

 private:
  void listen();

  Loop& loop_;
  Task on_connection_;
  Handle<uv_stream_s> socket_;
};

}  // namespace sluice
