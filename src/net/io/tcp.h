#pragma once

#include <memory>

#include "base/endpoint.h"
#include "net/io/loop.h"
#include "net/io/stream.h"

struct uv_tcp_s;

namespace sluice {

// Tries each address of the name in turn. The look-up may take `timeout`, and the addresses share another.
std::unique_ptr<Stream> connect_tcp(Loop& loop, const Endpoint& endpoint, Seconds timeout,
                                    StreamEvents events);

// Listens on 127.0.0.1, on a port that the system picks.
class LoopbackListener {
 public:
  // `on_caller` must call accept().
  LoopbackListener(Loop& loop, Task on_caller);
  LoopbackListener(const LoopbackListener&) = delete;
  LoopbackListener& operator=(const LoopbackListener&) = delete;

  Endpoint address() const;

  // The stream is open at once, so it gives no on_open.
  std::unique_ptr<Stream> accept(StreamEvents events);

 private:
  Loop& loop_;
  Task on_caller_;
  Handle<uv_tcp_s> socket_;
};

}  // namespace sluice
