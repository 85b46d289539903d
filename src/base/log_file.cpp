#include "base/log_file.h"

#include <string>
#include <system_error>

namespace sluice {
namespace {

constexpr int old_logs_kept = 3;

std::filesystem::path log_of_age(std::filesystem::path path, int age) {
  return age == 0 ? path : path.replace_extension('.' + std::to_string(age) + path.extension().string());
}

// Each moves only to make room, so a log that cannot be moved costs none of the older ones time and again.
void age_log(const std::filesystem::path& path, int age) {
  std::error_code stays;
  const std::filesystem::path next = log_of_age(path, age + 1);
  if (age + 1 < old_logs_kept && std::filesystem::exists(next, stays)) age_log(path, age + 1);
  std::filesystem::rename(log_of_age(path, age), next, stays);
}

}  // namespace

void LogFile::append(std::string_view text) {
  if (!file_ || !file_->is_in_place()) file_.emplace(path_, File::Mode::append);
  if (const std::uint64_t size = file_->size(); size > 0 && size + text.size() > limit_) rotate();
  file_->write(text);
}

void LogFile::rotate() {
  file_->lock();
  std::error_code gone;
  // Another miner may just have done it. A link stays, and what it leads to moves.
  if (file_->is_in_place()) age_log(std::filesystem::canonical(path_, gone), 0);
  file_.emplace(path_, File::Mode::append);
}

}  // namespace sluice
