#include "net/io/pipe.h"

namespace sluice {
namespace {

constexpr Seconds pipe_timeout{10};
constexpr std::size_t max_pipe_request_bytes = 64;
constexpr std::size_t max_pipe_connections = 16;

}  // namespace

void PipeServer::accept() {
  if (connections_.size() >= max_pipe_connections) connections_.pop_front();
  const auto client = connections_.emplace(connections_.end(), loop_);
  const auto hang_up = [this, client](const auto&... /*reason*/) { connections_.erase(client); };
  const auto read = [this, client, hang_up](std::string_view bytes) {
    if (client->request.find('\n') != std::string::npos) return;  // It has been answered.
    client->request += bytes;
    if (client->request.size() > max_pipe_request_bytes) return hang_up();
    if (const std::size_t end = client->request.find('\n'); end != std::string::npos)
      client->stream->write(handler_(client->request.substr(0, end)));
  };
  client->deadline.once(pipe_timeout, hang_up);
  client->stream = listener_.accept({.on_data = read, .on_written = hang_up, .on_closed = hang_up});
}

std::optional<std::string> ask_pipe(const std::string& name, const std::string& request, Seconds timeout) {
  Loop loop;
  Timer deadline(loop);
  deadline.once(timeout, [&] { loop.stop(); });
  std::string answer;
  std::unique_ptr<Stream> stream;
  stream = connect_pipe(loop, name,
                        {.on_open = [&] { stream->write(request + '\n'); },
                         .on_data = [&](std::string_view bytes) { answer += bytes; },
                         .on_closed = [&](const std::string& /*reason*/) { loop.stop(); }});
  loop.run();
  return answer.empty() ? std::nullopt : std::optional(answer);
}

}  // namespace sluice
