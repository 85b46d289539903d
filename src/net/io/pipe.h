// One request and its answer between two processes on this machine, as for `sluice status`.
#pragma once

#include <functional>
#include <list>
#include <memory>
#include <optional>
#include <string>

#include "net/io/socket.h"

namespace sluice {

// Reads one short line from each client, answers it, and hangs up.
class PipeServer {
 public:
  using Handler = std::function<std::string(const std::string& request)>;

  // Throws runtime_error if the name cannot be used.
  PipeServer(Loop& loop, const std::string& name, Handler handler)
      : loop_(loop), handler_(std::move(handler)), listener_(loop, name, [this] { accept(); }) {}

 private:
  struct Connection {
    explicit Connection(Loop& loop) : deadline(loop) {}

    Timer deadline;
    std::unique_ptr<Stream> stream;
    std::string request;
  };

  void accept();

  Loop& loop_;
  Handler handler_;
  std::list<Connection> connections_;  // The oldest first.
  Listener listener_;
};

// Blocks until the answer has come. Returns nothing if there is none.
std::optional<std::string> ask_pipe(const std::string& name, const std::string& request, Seconds timeout);

}  // namespace sluice
