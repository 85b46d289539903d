#pragma once

#include <algorithm>
#include <atomic>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "backend/opencl/programs/compiler.h"

namespace sluice::opencl {

// The driver will not run a kernel in work-groups as large as it was built for.
struct WorkGroupTooLarge : std::runtime_error {
  WorkGroupTooLarge(const std::string& kernel, std::size_t most)
      : std::runtime_error(fmt::format("kernel {} allows only {} work-items in a group", kernel, most)),
        limit(most) {}
  std::size_t limit;
};

constexpr std::size_t max_buffers = 16;  // As in cl/buffers.cl.

class Kernel {
 public:
  Kernel(const Device& device, const Program& program, std::string name, std::size_t group_size);

  // Sets the next arguments for good. Those of each launch follow them.
  template <class... Args>
  Kernel& bind(const Args&... arguments) {
    (set(bound_, arguments), ...);
    return *this;
  }

 private:
  friend class GpuContext;

  void set(cl_uint& index, const Buffer& buffer) { set(index, buffer.get()); }
  // As BUFFER_PARAMETERS. Some drivers mishandle a null buffer, so the spare ones repeat the last.
  void set(cl_uint& index, const std::vector<Buffer>& buffers) {
    for (std::size_t i = 0; i < max_buffers; ++i) set(index, buffers[std::min(i, buffers.size() - 1)]);
  }
  template <class Value>
  void set(cl_uint& index, const Value& value) {
    static_assert(std::is_trivially_copyable_v<Value>);
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a buffer is passed as its handle.
    check(api_->clSetKernelArg(kernel_.get(), index++, sizeof(Value), &value), "an argument of " + name_);
  }

  const Api* api_;
  std::string name_;
  std::size_t group_size_;
  Handle<cl_kernel> kernel_;
  cl_uint bound_ = 0;
};

// A command in the queue.
struct Pending {
  Event event;
  std::string what;
};

// An OpenCL context, and one command queue in it. It builds programs, allocates VRAM and launches kernels.
class GpuContext {
 public:
  GpuContext(const Device& device, ProgramCache& cache, CacheUse cache_use, Log log)
      : GpuContext(create_context(device), device, cache, cache_use, std::move(log)) {}

  // The same context, so buffers and programs are shared. The `device` may differ in its fast path and
  // limits.
  GpuContext with_own_queue(const Device& device, CacheUse cache_use, Log log) const {
    return {context_, device, cache_, cache_use, std::move(log)};
  }
  GpuContext with_own_queue() const { return with_own_queue(device_, cache_use_, log_); }

  const Device& device() const { return device_; }
  const Log& log() const { return log_; }

  // Any thread may build.
  Program build(const ProgramSource& source);
  bool used_cached_program() const { return *used_cached_program_; }

  // For a program of one block height, which is not kept on disk.
  Program build_transient(const ProgramSource& source) const;

  Buffer allocate(std::uint64_t bytes, cl_mem_flags flags = CL_MEM_READ_WRITE) const;
  // A new buffer for kernels to read. Unlike `write`, it does not wait for the queue.
  Buffer upload(std::span<const std::byte> contents) const;

  // Enqueues at least `items` work-items, in whole groups.
  template <class... Args>
  Pending launch(Kernel& kernel, std::size_t items, const Args&... arguments) {
    [[maybe_unused]] cl_uint index = kernel.bound_;
    (kernel.set(index, arguments), ...);
    return enqueue(kernel, items);
  }

  void clear(const Buffer& buffer, std::size_t bytes);

  // Host memory that the device can write without the driver waiting. It lasts until `unmap`.
  void* map(const Buffer& buffer, std::size_t bytes);
  void unmap(const Buffer& buffer, void* memory) noexcept;

  // `into` must last until the command is done.
  Pending read_later(const Buffer& buffer, void* into, std::size_t bytes);

  // These wait for the queue, which some drivers do by spinning: use them when it is empty.
  void read(const Buffer& buffer, std::uint64_t offset, std::span<std::byte> into);
  void write(const Buffer& buffer, std::uint64_t offset, std::span<const std::byte> from);

  // Done once all before it is.
  Pending mark();
  // Never waits. Throws ClError if the command failed.
  bool is_done(const Pending& command) const;

 private:
  using Context = std::shared_ptr<Handle<cl_context>>;

  static Context create_context(const Device& device);
  GpuContext(Context context, const Device& device, ProgramCache& cache, CacheUse cache_use, Log log);
  Pending enqueue(const Kernel& kernel, std::size_t items);
  Pending submit(cl_int status, cl_event event, std::string what);

  Device device_;
  const Api& api_;
  ProgramCache& cache_;
  CacheUse cache_use_;
  Log log_;
  std::unique_ptr<std::atomic<bool>> used_cached_program_ = std::make_unique<std::atomic<bool>>();
  Context context_;
  Handle<cl_command_queue> queue_;
};

}  // namespace sluice::opencl
