#pragma once

#include <string>
#include <string_view>

#include "base/stop.h"

namespace sluice {

// Asks on stdout, and reads a line from stdin. A stop throws Interrupted, and the input's end runtime_error.
class Questions {
 public:
  explicit Questions(const Stop& stop) : stop_(stop) {}

  // Without blanks around it. `usual` is shown, and stands for an empty answer.
  std::string ask(std::string_view question, std::string_view usual = "") const;
  bool confirm(std::string_view question, bool usual) const;

 private:
  const Stop& stop_;
};

}  // namespace sluice
