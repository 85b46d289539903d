// SHIM_SLOWDOWN=N       kernels seem to take N times as long; a call that waits for one is reported
// SHIM_CORRUPT_AFTER=N  from the Nth read of results on, their hashes are wrong

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <map>
#include <mutex>
#include <thread>

#include "shim.h"

namespace {

using Clock = std::chrono::steady_clock;

// When each kernel, and so each queue, will seem to be done.
class Schedule {
 public:
  void add(cl_command_queue queue, cl_event event, Clock::duration time) {
    const std::scoped_lock lock(mutex_);
    ends_[event] = ends_[queue] = std::max(ends_[queue], Clock::now()) + time;
  }

  Clock::time_point end_of(void* queue_or_event) {
    const std::scoped_lock lock(mutex_);
    return ends_.contains(queue_or_event) ? ends_[queue_or_event] : Clock::time_point{};
  }

  void forget(cl_event event) {
    const std::scoped_lock lock(mutex_);
    ends_.erase(event);
  }

 private:
  std::mutex mutex_;
  std::map<void*, Clock::time_point> ends_;
};

Schedule& schedule() {
  static Schedule instance;
  return instance;
}

void wait_for(cl_command_queue queue, const char* call) {
  if (schedule().end_of(queue) <= Clock::now()) return;
  std::fprintf(stderr, "shim: %s spins until a kernel ends\n", call);
  std::this_thread::sleep_until(schedule().end_of(queue));
}

// The words of `Results` in results.cl: two counters, then entries of an index, a hash and a mix.
void corrupt(void* results, std::size_t bytes) {
  for (std::size_t word = 6; word < bytes / 4; word += 17) static_cast<cl_uint*>(results)[word] ^= 1;
}

}  // namespace

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t* offset, const size_t* items, const size_t* group, cl_uint waits,
                              const cl_event* wait_list, cl_event* event) {
  const auto start = Clock::now();
  const cl_int status =
      REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, items, group, waits, wait_list, event);
  if (const auto factor = shim::number("SHIM_SLOWDOWN"); factor && status == CL_SUCCESS) {
    REAL(clFinish)(queue);
    // PoCL compiles within a kernel's first launch, which a real device would not count.
    const std::chrono::duration<double> time = Clock::now() - start;
    const auto slowed = std::min(time * *factor, std::chrono::duration<double>(0.5));
    schedule().add(queue, *event, std::chrono::duration_cast<Clock::duration>(slowed));
  }
  return status;
}

cl_int clGetEventInfo(cl_event event, cl_event_info key, size_t size, void* value, size_t* size_out) {
  const cl_int status = REAL(clGetEventInfo)(event, key, size, value, size_out);
  if (key == CL_EVENT_COMMAND_EXECUTION_STATUS && schedule().end_of(event) > Clock::now()) {
    *static_cast<cl_int*>(value) = CL_RUNNING;
  }
  return status;
}

cl_int clReleaseEvent(cl_event event) {
  schedule().forget(event);
  return REAL(clReleaseEvent)(event);
}

cl_int clFinish(cl_command_queue queue) {
  wait_for(queue, "clFinish");
  return REAL(clFinish)(queue);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t bytes, void* into, cl_uint waits, const cl_event* wait_list,
                           cl_event* event) {
  static std::atomic<int> reads;
  if (blocking) wait_for(queue, "clEnqueueReadBuffer");
  const bool wrong = !blocking && ++reads >= shim::number("SHIM_CORRUPT_AFTER").value_or(1e18);
  const cl_int status = REAL(clEnqueueReadBuffer)(queue, buffer, blocking || wrong, offset, bytes, into,
                                                  waits, wait_list, event);
  if (wrong) corrupt(into, bytes);
  return status;
}
