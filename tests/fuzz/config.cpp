// libFuzzer target. An input is config files of any miner, with a form feed between two.
#include <optional>

#include "base/errors.h"
#include "base/text.h"
#include "config/file.h"
#include "config/merge.h"

namespace sluice::config {
namespace {

Config read(std::string_view text) {
  std::vector<Json> files;
  for (const auto& file : split(text, '\f')) files.push_back(parse_file(file, "fuzzed"));
  Remarks remarks;
  return merge(files, {}, Command::bench, remarks);
}

std::optional<Config> read_or_refuse(std::string_view text) try {
  return read(text);
} catch (const UsageError&) {
  return std::nullopt;
}

}  // namespace
}  // namespace sluice::config

// Whatever is accepted must be accepted again as --dry-run prints it.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  if (const auto config = sluice::config::read_or_refuse({data, size}))
    sluice::config::read(sluice::config::to_json(*config));
  return 0;
}
