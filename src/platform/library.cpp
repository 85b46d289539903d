#include "platform/library.h"

#include <stdexcept>

namespace sluice {

std::optional<Library> Library::first_of(const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    try {
      return Library(name);
    } catch (const std::runtime_error&) {
      continue;
    }
  }
  return std::nullopt;
}

}  // namespace sluice
