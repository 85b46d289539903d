#pragma once

#include <deque>
#include <filesystem>
#include <optional>

#include "net/protocols/common/dialect.h"

namespace sluice {

// A pool cannot be asked for its dialect, so each gets a connection of its own. Pools ban an address for
// requests that they do not know, so the one that works is kept, in the cache folder for the next start too.
class DialectSearch {
 public:
  explicit DialectSearch(const PoolSettings& pool);

  const DialectKind& current() const { return *candidates_.front(); }

  // The pool speaks the current dialect.
  void confirm();
  // The current dialect has failed, for certain if `is_refused`. True if another is worth trying at once.
  bool try_next(bool is_refused);

 private:
  std::deque<const DialectKind*> all_;
  std::deque<const DialectKind*> candidates_;
  std::size_t untried_ = 0;  // Since the last pause.
  std::optional<std::filesystem::path> file_;
  std::string stored_key_;
};

}  // namespace sluice
