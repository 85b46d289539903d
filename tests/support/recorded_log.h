#pragma once

#include <memory>
#include <mutex>
#include <string>

#include "base/log.h"

namespace sluice::test {

// A log whose lines a test can search.
class RecordedLog {
 public:
  Log log(bool verbose = false) const {
    return {[record = record_](Level, const std::string& line) {
              const std::scoped_lock lock(record->mutex);
              record->text += line + '\n';
            },
            verbose};
  }

  std::string text() const {
    const std::scoped_lock lock(record_->mutex);
    return record_->text;
  }

  bool has(std::string_view part) const { return text().find(part) != std::string::npos; }

 private:
  struct Record {
    std::mutex mutex;
    std::string text;
  };
  std::shared_ptr<Record> record_ = std::make_shared<Record>();
};

}  // namespace sluice::test
