#include "net/protocols/common/redirect.h"

#include <algorithm>

#include "base/text.h"

namespace sluice {
namespace {

std::string canonical(std::string_view host) {
  if (host.ends_with('.')) host.remove_suffix(1);
  return lower_case(host);
}

// The last label of a name never begins with a digit.
bool is_address(std::string_view host) {
  return host.find(':') != std::string_view::npos || split(host, '.').back().find_first_of("0123456789") == 0;
}

}  // namespace

bool may_redirect(std::string_view configured_host, std::string_view host) {
  const std::string from = canonical(configured_host), to = canonical(host);
  if (from == to) return true;
  if (is_address(from) || std::ranges::count(from, '.') < 2) return false;
  const std::size_t label_end = to.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_");
  return label_end > 0 && label_end <= 63 && to.substr(label_end) == from.substr(from.find('.'));
}

}  // namespace sluice
