#include <stdexcept>
#include <utility>

#include "base/text.h"
#include "net/io/layer.h"

namespace sluice {

std::optional<std::string> LineSplitter::next(std::string_view& input) {
  const std::string_view part = input.substr(0, input.find('\n'));
  if (unfinished_.size() + part.size() > limits::line_bytes) {
    throw std::length_error("a line is longer than " + format_size(limits::line_bytes));
  }
  unfinished_ += part;
  input.remove_prefix(part.size());
  if (input.empty()) return std::nullopt;

  input.remove_prefix(1);
  if (unfinished_.ends_with('\r')) unfinished_.pop_back();
  return std::exchange(unfinished_, {});
}

namespace {

class LineStream final : public Layer {
 public:
  LineStream(Loop& loop, Seconds timeout, const Dialer& dial, StreamEvents events)
      : Layer(loop, timeout, dial, std::move(events)), timeout_(timeout), line_deadline_(loop) {}

  void write(std::string line) override { send(std::move(line) + '\n'); }

 private:
  void begin() override { open(); }

  void receive(std::string_view bytes) override {
    constexpr std::string_view tls_alert = "\x15\x03";
    if (!lines_.in_mid_line() && bytes.starts_with(tls_alert))
      return fail("this is a TLS port. Write the URL with stratum+ssl://, or add --tls");
    while (!bytes.empty()) {
      std::optional<std::string> line;
      try {
        line = lines_.next(bytes);
      } catch (const std::length_error& error) {
        return fail(error.what());
      }
      if (!line) break;
      line_deadline_.cancel();
      if (!deliver(*line)) return;
    }
    // Further bytes do not put this off, so a line cannot trickle in for ever.
    if (!lines_.in_mid_line() || line_deadline_.is_set()) return;
    line_deadline_.once(timeout_, [this] {
      fail("a line was left unfinished (timed out after " + format_duration(timeout_) + ')');
    });
  }

  Seconds timeout_;
  LineSplitter lines_;
  Timer line_deadline_;
};

}  // namespace

std::unique_ptr<Stream> frame_lines(Loop& loop, Seconds timeout, const Dialer& dial, StreamEvents events) {
  return std::make_unique<LineStream>(loop, timeout, dial, std::move(events));
}

}  // namespace sluice
