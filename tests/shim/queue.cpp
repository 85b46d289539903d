// SHIM_SLOWDOWN=N       kernels seem to take N times as long; a call that waits for one is reported
// SHIM_CORRUPT_AFTER=N  from the Nth read of results on, their hashes are wrong
// SHIM_DROP_AFTER=N     from the Nth read of results on, there are none
// SHIM_LOSE_AFTER=N     from a queue's Nth launch on, its commands end with error -14
// SHIM_LOSSES=N         that befalls only the first N queues that launch
// SHIM_LOSE_SECOND=1    or only the second device
// SHIM_HANG_AFTER=N     the Nth launch on the second device blocks for ever
// SHIM_COMPILE_FROM=N   a queue's first launch of N work-items or more stalls for 3 s, and says so
// SHIM_FAULTS=FOLDER    a file "lose", "drop" or "corrupt" there causes that fault once, and a file "slow"
//                       slows the first queue for good. While there is a file "lose-second", the second
//                       device loses every command. While a file "offset" holds a number above 0, hashes are
//                       wrong
// SHIM_PACE=FILE        launches seem to do as many work-items in a second as the file says
// SHIM_FAST_GROUP=N     or twice as many, in work-groups of N
// SHIM_FAULTY_GROUP=N   a launch in work-groups of N fails. With a file "fatal" in SHIM_FAULTS it kills the
//                       process, and with a file "hang" it says so and blocks for ever
// SHIM_TRACE=FILE       lists when each launch seems to start and end, in seconds

#include <algorithm>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <fstream>
#include <map>
#include <mutex>
#include <thread>
#include <utility>

#include "shim.h"

namespace {

using Clock = std::chrono::steady_clock;

bool take_fault(const char* name) {
  const auto folder = shim::setting("SHIM_FAULTS");
  return folder && std::remove((*folder + '/' + name).c_str()) == 0;
}

bool is_overclocked() {
  int offset = 0;
  if (const auto folder = shim::setting("SHIM_FAULTS")) std::ifstream(*folder + "/offset") >> offset;
  return offset > 0;
}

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

// Counts each queue's launches, and knows which queues are lost.
class Queues {
 public:
  void add(cl_command_queue queue) {
    const std::scoped_lock lock(mutex_);
    states_[queue] = {};
  }
  double count_launch(cl_command_queue queue) {
    const std::scoped_lock lock(mutex_);
    if (states_[queue].launches == 0) states_[queue].number = used_++;
    states_[queue].is_lost |= take_fault("lose");
    states_[queue].is_slow |= states_[queue].number == 0 && take_fault("slow");
    return ++states_[queue].launches;
  }
  bool is_slow(cl_command_queue queue) {
    const std::scoped_lock lock(mutex_);
    return states_[queue].is_slow;
  }
  bool is_first_large_launch(cl_command_queue queue, std::size_t items) {
    const std::scoped_lock lock(mutex_);
    return static_cast<double>(items) >= shim::number("SHIM_COMPILE_FROM").value_or(1e18) &&
           !std::exchange(states_[queue].had_large_launch, true);
  }
  bool is_lost(cl_command_queue queue) {
    const std::scoped_lock lock(mutex_);
    const State state = states_[queue];
    return state.is_lost || (state.launches >= shim::number("SHIM_LOSE_AFTER").value_or(1e18) &&
                             state.number < shim::number("SHIM_LOSSES").value_or(1e18));
  }

 private:
  struct State {
    double number = 0;
    double launches = 0;
    bool had_large_launch = false;
    bool is_lost = false;
    bool is_slow = false;
  };
  std::mutex mutex_;
  std::map<cl_command_queue, State> states_;
  double used_ = 0;
};

Queues& queues() {
  static Queues instance;
  return instance;
}

bool is_on_second_device(cl_command_queue queue) {
  std::array<cl_device_id, 1> device{};
  REAL(clGetCommandQueueInfo)(queue, CL_QUEUE_DEVICE, sizeof device, device.data(), nullptr);
  return shim::number_of(device[0]) == 1;
}

void trace(Clock::time_point start, Clock::time_point end) {
  const auto seconds = [](Clock::time_point time) {
    return std::to_string(std::chrono::duration<double>(time.time_since_epoch()).count());
  };
  if (const auto path = shim::setting("SHIM_TRACE"))
    std::ofstream(*path, std::ios::app) << seconds(start) << ' ' << seconds(end) << '\n';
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

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int* status) {
  cl_command_queue queue = REAL(clCreateCommandQueue)(context, device, properties, status);
  queues().add(queue);
  return queue;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t* offset, const size_t* items, const size_t* group, cl_uint waits,
                              const cl_event* wait_list, cl_event* event) {
  if (shim::setting("SHIM_DUMP")) return CL_INVALID_OPERATION;
  if (queues().count_launch(queue) == shim::number("SHIM_HANG_AFTER") && is_on_second_device(queue)) {
    std::this_thread::sleep_for(std::chrono::hours(24));
  }
  const auto is_group = [&](const char* name) { return static_cast<double>(*group) == shim::number(name); };
  if (is_group("SHIM_FAULTY_GROUP")) {
    if (shim::has_fault("fatal")) std::raise(SIGKILL);
    if (shim::has_fault("hang")) {
      std::fputs("shim: hanging\n", stderr);
      std::this_thread::sleep_for(std::chrono::hours(24));
    }
    return CL_OUT_OF_RESOURCES;
  }
  if (queues().is_first_large_launch(queue, *items)) {
    std::this_thread::sleep_for(std::chrono::seconds(3));
    std::fputs("shim: compiled for large launches\n", stderr);
  }
  const auto start = Clock::now();
  const std::clock_t cpu_start = std::clock();
  const cl_int status =
      REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, items, group, waits, wait_list, event);
  if (queues().is_slow(queue)) schedule().add(queue, *event, std::chrono::milliseconds(200));
  if (double pace = 0; std::ifstream(shim::setting("SHIM_PACE").value_or("")) >> pace) {
    const std::chrono::duration<double> time(static_cast<double>(*items) / pace /
                                             (is_group("SHIM_FAST_GROUP") ? 2 : 1));
    schedule().add(queue, *event, std::chrono::duration_cast<Clock::duration>(time));
  }
  if (const auto factor = shim::number("SHIM_SLOWDOWN"); factor && status == CL_SUCCESS) {
    REAL(clFinish)(queue);
    using Seconds = std::chrono::duration<double>;
    // On a busy machine, the wait for a core is no part of the kernel's time.
    const Seconds time = std::min<Seconds>(
        Clock::now() - start, Seconds(static_cast<double>(std::clock() - cpu_start) / CLOCKS_PER_SEC));
    // PoCL compiles within a kernel's first launch, which a real device would not count.
    const Seconds slowed = std::min(time * *factor, Seconds(0.5));
    schedule().add(queue, *event, std::chrono::duration_cast<Clock::duration>(slowed));
    trace(start, schedule().end_of(queue));
  }
  return status;
}

cl_int clGetEventInfo(cl_event event, cl_event_info key, size_t size, void* value, size_t* size_out) {
  const cl_int status = REAL(clGetEventInfo)(event, key, size, value, size_out);
  if (key == CL_EVENT_COMMAND_EXECUTION_STATUS && schedule().end_of(event) > Clock::now()) {
    *static_cast<cl_int*>(value) = CL_RUNNING;
  }
  std::array<cl_command_queue, 1> queue{};
  REAL(clGetEventInfo)(event, CL_EVENT_COMMAND_QUEUE, sizeof queue, queue.data(), nullptr);
  const bool is_lost = is_on_second_device(queue[0])
                           ? queues().is_lost(queue[0]) || shim::has_fault("lose-second")
                           : queues().is_lost(queue[0]) && !shim::setting("SHIM_LOSE_SECOND");
  if (key == CL_EVENT_COMMAND_EXECUTION_STATUS && is_lost) {
    *static_cast<cl_int*>(value) = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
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
  const bool wrong = !blocking && (++reads >= shim::number("SHIM_CORRUPT_AFTER").value_or(1e18) ||
                                   take_fault("corrupt") || is_overclocked());
  const bool dropped =
      !blocking && (reads >= shim::number("SHIM_DROP_AFTER").value_or(1e18) || take_fault("drop"));
  const cl_int status = REAL(clEnqueueReadBuffer)(queue, buffer, blocking || wrong || dropped, offset, bytes,
                                                  into, waits, wait_list, event);
  if (wrong) corrupt(into, bytes);
  if (dropped) std::memset(into, 0, bytes);
  return status;
}
