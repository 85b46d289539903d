#include "base/line_queue.h"

#include <chrono>
#include <deque>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <utility>

#include "platform/condition.h"

namespace sluice {

struct LineQueue::Shared {
  struct Entry {
    std::optional<LogLine> line;
    std::size_t gap = 0;  // With no line: how many did not fit here.

    std::size_t size() const { return line ? line->text.size() + 1 : 0; }
  };

  void run() {
    std::unique_lock lock(mutex);
    for (;;) {
      changed.wait(lock, [this] { return !entries.empty() || is_closed; });
      if (entries.empty()) return;
      const Entry entry = std::move(entries.front());
      entries.pop_front();
      size -= entry.size();
      lock.unlock();
      write(entry);
      lock.lock();
      ++finished;
      changed.notify_all();
    }
  }

  void write(const Entry& entry) try {
    dropped += entry.gap;
    if (dropped > 0) {
      output({std::time(nullptr), Level::warning,
              fmt::format("{} line{} could not be written here in time", dropped, dropped == 1 ? "" : "s")});
      dropped = 0;
    }
    if (entry.line) output(*entry.line);
    is_failing = false;
  } catch (const std::runtime_error& error) {
    if (entry.line) ++dropped;
    if (!std::exchange(is_failing, true))
      complaints.warning("{}. The log goes there again once it can", error.what());
  }

  Output output;
  std::size_t capacity = 0;
  Log complaints;

  std::size_t dropped = 0;  // These two are the thread's own.
  bool is_failing = false;

  std::mutex mutex;
  Condition changed;
  std::deque<Entry> entries;
  std::size_t size = 0;
  std::size_t added = 0;
  std::size_t finished = 0;
  bool is_closed = false;
};

LineQueue::LineQueue(Output output, std::size_t capacity, Log complaints)
    : shared_(std::make_shared<Shared>()) {
  shared_->output = std::move(output);
  shared_->capacity = capacity;
  shared_->complaints = std::move(complaints);
  thread_ = std::thread([shared = shared_] { shared->run(); });
}

LineQueue::~LineQueue() {
  Shared& it = *shared_;
  std::unique_lock lock(it.mutex);
  it.is_closed = true;
  it.changed.notify_all();
  while (it.finished != it.added) {
    const std::size_t before = it.finished;
    if (!it.changed.wait_for(lock, std::chrono::seconds(2), [&] { return it.finished != before; })) {
      thread_.detach();
      return;
    }
  }
  lock.unlock();
  thread_.join();
}

void LineQueue::add(Level level, const std::string& text) {
  Shared& it = *shared_;
  std::unique_lock lock(it.mutex);
  const bool was_idle = it.finished == it.added;
  Shared::Entry entry{LogLine{std::time(nullptr), level, text}};
  if (it.size + entry.size() > it.capacity) entry = {.gap = 1};
  if (entry.gap > 0 && !it.entries.empty() && it.entries.back().gap > 0) {
    ++it.entries.back().gap;
    return;
  }
  it.size += entry.size();
  it.entries.push_back(std::move(entry));
  const std::size_t turn = ++it.added;
  it.changed.notify_all();
  // An output that keeps up gets a moment, so that the line comes before a result, and a crash does not lose
  // it.
  if (was_idle) it.changed.wait_for(lock, std::chrono::milliseconds(10), [&] { return it.finished >= turn; });
}

}  // namespace sluice
