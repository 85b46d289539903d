#include "app/commands/questions.h"

#include <fmt/format.h>

#include <future>
#include <optional>
#include <stdexcept>
#include <thread>

#include "app/app.h"
#include "base/text.h"
#include "platform/terminal.h"

namespace sluice {

std::string Questions::ask(std::string_view question, std::string_view usual) const {
  print_result(usual.empty() ? fmt::format("{}: ", question) : fmt::format("{} [{}]: ", question, usual));
  // No call ends a read of the terminal, so a stop leaves its thread behind.
  std::packaged_task reading(read_typed_line);
  std::future<std::optional<std::string>> typed = reading.get_future();
  std::thread(std::move(reading)).detach();
  while (typed.wait_for(Seconds(0.05)) != std::future_status::ready && !stop_.requested()) {
  }
  const std::optional<std::string> line = stop_.requested() ? std::nullopt : typed.get();
  if (!line) {
    print_result("\n");
    if (stop_.requested()) throw Interrupted();
    throw std::runtime_error("the input ended before the last question");
  }
  return std::string(trim(*line).empty() ? usual : trim(*line));
}

bool Questions::confirm(std::string_view question, bool usual) const {
  while (true) {
    const std::string answer = lower_case(ask(fmt::format("{} (y/n)", question), usual ? "y" : "n"));
    if (answer == "y" || answer == "yes") return true;
    if (answer == "n" || answer == "no") return false;
  }
}

}  // namespace sluice
