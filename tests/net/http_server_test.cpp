#include "net/io/http_server.h"

#include <gtest/gtest.h>

#include <memory>
#include <string>

#include "net/io/socket.h"

namespace sluice {
namespace {

TEST(HttpServer, HangsUpOnARequestThatKeepsTrickling) {
  const HttpServer server(
      {"127.0.0.1", 0}, [](const HttpRequest&) { return HttpResponse{}; }, Seconds{0.2});
  Loop loop;
  Timer drip(loop);
  Timer patience(loop);
  bool was_cut = false;
  std::unique_ptr<Stream> stream;
  const auto on_open = [&] {
    stream->write("GET / HTTP/1.1\r\nSlow: ");
    drip.every(Seconds{0.02}, [&] { stream->write("x"); });
  };
  const auto on_closed = [&](const std::string&) {
    was_cut = true;
    loop.stop();
  };
  stream = connect_tcp(loop, {"127.0.0.1", server.port()}, Seconds{90},
                       {.on_open = on_open, .on_closed = on_closed});
  patience.once(Seconds{60}, [&] { loop.stop(); });
  loop.run();
  EXPECT_TRUE(was_cut);
}

}  // namespace
}  // namespace sluice
