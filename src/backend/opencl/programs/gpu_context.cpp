#include "backend/opencl/programs/gpu_context.h"

#include <array>

#include "base/text.h"

namespace sluice::opencl {

Kernel::Kernel(const Device& device, const Program& program, std::string name, std::size_t group_size)
    : api_(device.api.get()), name_(std::move(name)), group_size_(group_size) {
  cl_int status = CL_SUCCESS;
  kernel_ = {api_->clCreateKernel(program.get(), name_.c_str(), &status), api_->clReleaseKernel};
  check(status, "creating kernel " + name_);
  std::size_t limit = 0;
  check(api_->clGetKernelWorkGroupInfo(kernel_.get(), device.id, CL_KERNEL_WORK_GROUP_SIZE, sizeof limit,
                                       &limit, nullptr),
        "asking the limits of kernel " + name_);
  // NVIDIA's driver answers 256 for any kernel, and its compiler fits each to the size that it requires.
  if (group_size > limit && device.fast_path != FastPath::nvidia_ptx) throw WorkGroupTooLarge(name_, limit);
}

GpuContext::Context GpuContext::create_context(const Device& device) {
  const std::array<cl_context_properties, 3> properties{
      CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(device.platform), 0};
  cl_int status = CL_SUCCESS;
  auto context = std::make_shared<Handle<cl_context>>(
      device.api->clCreateContext(properties.data(), 1, &device.id, nullptr, nullptr, &status),
      device.api->clReleaseContext);
  check(status, "creating a context");
  return context;
}

GpuContext::GpuContext(Context context, const Device& device, ProgramCache& cache, CacheUse cache_use,
                       Log log)
    : device_(device),
      api_(*device.api),
      cache_(cache),
      cache_use_(cache_use),
      log_(std::move(log)),
      context_(std::move(context)) {
  cl_int status = CL_SUCCESS;
  queue_ = {api_.clCreateCommandQueue(context_->get(), device_.id, 0, &status), api_.clReleaseCommandQueue};
  check(status, "creating a queue");
}

Program GpuContext::build(const ProgramSource& source) {
  BuiltProgram built = build_program(device_, context_->get(), source, cache_, cache_use_, log_);
  if (built.from_cache) *used_cached_program_ = true;
  return std::move(built.program);
}

Program GpuContext::build_transient(const ProgramSource& source) const {
  return build_program(device_, context_->get(), source, cache_, CacheUse::bypass, log_).program;
}

Buffer GpuContext::allocate(std::uint64_t bytes, cl_mem_flags flags) const {
  cl_int status = CL_SUCCESS;
  Buffer buffer(
      api_.clCreateBuffer(context_->get(), flags, static_cast<std::size_t>(bytes), nullptr, &status),
      api_.clReleaseMemObject);
  check(status, "allocating " + format_size(bytes));
  return buffer;
}

Buffer GpuContext::upload(std::span<const std::byte> contents) const {
  cl_int status = CL_SUCCESS;
  Buffer buffer(api_.clCreateBuffer(context_->get(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, contents.size(),
                                    const_cast<std::byte*>(contents.data()), &status),
                api_.clReleaseMemObject);
  check(status, "uploading " + format_size(contents.size()));
  return buffer;
}

void GpuContext::clear(const Buffer& buffer, std::size_t bytes) {
  const cl_uint zero = 0;
  check(
      api_.clEnqueueFillBuffer(queue_.get(), buffer.get(), &zero, sizeof zero, 0, bytes, 0, nullptr, nullptr),
      "clearing a buffer");
}

void* GpuContext::map(const Buffer& buffer, std::size_t bytes) {
  cl_int status = CL_SUCCESS;
  void* memory = api_.clEnqueueMapBuffer(queue_.get(), buffer.get(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                         bytes, 0, nullptr, nullptr, &status);
  check(status, "mapping a buffer");
  return memory;
}

void GpuContext::unmap(const Buffer& buffer, void* memory) noexcept {
  api_.clEnqueueUnmapMemObject(queue_.get(), buffer.get(), memory, 0, nullptr, nullptr);
  api_.clFinish(queue_.get());
}

Pending GpuContext::read_later(const Buffer& buffer, void* into, std::size_t bytes) {
  cl_event event = nullptr;
  const cl_int status =
      api_.clEnqueueReadBuffer(queue_.get(), buffer.get(), CL_FALSE, 0, bytes, into, 0, nullptr, &event);
  return submit(status, event, "reading the results");
}

void GpuContext::read(const Buffer& buffer, std::uint64_t offset, std::span<std::byte> into) {
  check(api_.clEnqueueReadBuffer(queue_.get(), buffer.get(), CL_TRUE, static_cast<std::size_t>(offset),
                                 into.size(), into.data(), 0, nullptr, nullptr),
        "reading a buffer");
}

void GpuContext::write(const Buffer& buffer, std::uint64_t offset, std::span<const std::byte> from) {
  check(api_.clEnqueueWriteBuffer(queue_.get(), buffer.get(), CL_TRUE, static_cast<std::size_t>(offset),
                                  from.size(), from.data(), 0, nullptr, nullptr),
        "writing a buffer");
}

Pending GpuContext::mark() {
  cl_event event = nullptr;
  const cl_int status = api_.clEnqueueMarkerWithWaitList(queue_.get(), 0, nullptr, &event);
  return submit(status, event, "waiting for the queue");
}

bool GpuContext::is_done(const Pending& command) const {
  cl_int state = CL_QUEUED;
  check(api_.clGetEventInfo(command.event.get(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state,
                            nullptr),
        command.what);
  if (state < 0) throw ClError(command.what, state);
  return state == CL_COMPLETE;
}

Pending GpuContext::enqueue(const Kernel& kernel, std::size_t items) {
  const std::size_t group = kernel.group_size_;
  const std::size_t total = (items + group - 1) / group * group;
  cl_event event = nullptr;
  const cl_int status = api_.clEnqueueNDRangeKernel(queue_.get(), kernel.kernel_.get(), 1, nullptr, &total,
                                                    &group, 0, nullptr, &event);
  return submit(status, event, "kernel " + kernel.name_);
}

Pending GpuContext::submit(cl_int status, cl_event event, std::string what) {
  check(status, what);
  Pending command{.event = {event, api_.clReleaseEvent}, .what = std::move(what)};
  check(api_.clFlush(queue_.get()), command.what);
  return command;
}

}  // namespace sluice::opencl
