// A question and its answer between two processes of one machine, over a local socket or a named pipe.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "net/io/loop.h"

struct uv_pipe_s;

namespace sluice {

class PipeEnd;

// Reads one short line from each caller, answers it, and hangs up.
class PipeServer {
 public:
  using Handler = std::function<std::string(const std::string& question)>;

  // Throws runtime_error.
  PipeServer(Loop& loop, const std::string& name, Handler handler);
  ~PipeServer();
  PipeServer(const PipeServer&) = delete;
  PipeServer& operator=(const PipeServer&) = delete;

 private:
  void admit();

  Loop& loop_;
  Handler handler_;
  Handle<uv_pipe_s> listener_;
  std::uint64_t callers_seen_ = 0;
  std::map<std::uint64_t, std::unique_ptr<PipeEnd>> callers_;
};

// Waits for the answer. Nothing if none comes.
std::optional<std::string> ask_pipe(const std::string& name, const std::string& question);

}  // namespace sluice
