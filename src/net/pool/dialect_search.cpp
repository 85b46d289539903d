#include "net/pool/dialect_search.h"

#include <algorithm>

#include "net/protocols/table.h"
#include "platform/files.h"
#include "platform/folders.h"

namespace sluice {

DialectSearch::DialectSearch(const PoolSettings& pool) {
  for (const DialectKind* kind : dialects_for(pool)) all_.push_back(kind);
  if (const auto cache = all_.size() > 1 && !pool.daemon ? cache_folder() : std::nullopt) {
    file_ = *cache / "dialects" / to_hex(sha256(bytes_of(pool.address.text()))).substr(0, 16);
    stored_key_ = read_file(*file_).value_or("");
    std::ranges::stable_partition(all_, [this](const DialectKind* it) { return it->key == stored_key_; });
  }
  candidates_ = all_;
  untried_ = all_.size() - 1;
}

void DialectSearch::confirm() {
  candidates_.resize(1);
  untried_ = 0;
  if (!file_ || stored_key_ == current().key) return;
  stored_key_ = current().key;
  try {
    // The loop must not wait for the disk, as store_file does. A file cut short only costs a search.
    std::error_code absent;
    std::filesystem::remove(*file_, absent);
    File(*file_, File::Mode::append).write(stored_key_);
  } catch (const FileError&) {
    file_.reset();  // The next start searches again.
  }
}

bool DialectSearch::try_next(bool is_refused) {
  const DialectKind* const failed = candidates_.front();
  candidates_.pop_front();
  if (!is_refused) candidates_.push_back(failed);
  if (candidates_.empty()) {
    candidates_ = all_;
    std::ranges::stable_partition(candidates_, [&](const DialectKind* it) { return it != failed; });
  }
  const bool goes_on = untried_ > 0;
  untried_ = (goes_on ? untried_ : candidates_.size()) - 1;
  return goes_on;
}

}  // namespace sluice
