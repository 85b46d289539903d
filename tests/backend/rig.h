#pragma once

#include <gtest/gtest.h>

#include "backend/opencl/driver/discovery.h"
#include "backend/opencl/search/self_test.h"
#include "support/recorded_log.h"

namespace sluice::test {

// For tests on the first OpenCL device.
class OnDevice : public testing::Test {
 protected:
  std::unique_ptr<opencl::Searcher> open(const Algorithm& algorithm, KernelSettings wanted = {}) {
    wanted.launch_time = Seconds{0.1};
    auto searcher =
        opencl::open_searcher(gpu(), dags, {device, algorithm, wanted, log.log()}, std::nullopt, stop);
    EXPECT_FALSE(log.has("trying")) << log.text();
    return searcher;
  }

  const opencl::GpuContext& gpu() {
    if (!gpu_) gpu_.emplace(device, cache, opencl::CacheUse::normal, log.log());
    return *gpu_;
  }

  // The device's hash of one input.
  Digest digest(opencl::Searcher& searcher, const Bytes& input, std::uint64_t height = 0) const {
    return searcher.run({.input = input, .height = height}, stop).probe.value().digest;
  }

  // Runs a test's own kernel "test", whose last parameter is `data`, and returns what that then holds.
  template <class Value, class Bind>
  std::vector<Value> run_kernel(const opencl::ProgramSource& source, std::size_t items, std::size_t group,
                                std::vector<Value> data, Bind bind) {
    opencl::GpuContext gpu(device, cache, opencl::CacheUse::bypass, log.log());
    const opencl::Program program = gpu.build(source);
    const opencl::Buffer buffer = gpu.allocate(data.size() * sizeof(Value));
    gpu.write(buffer, 0, std::as_bytes(std::span(data)));
    opencl::Kernel kernel(device, program, "test", group);
    [[maybe_unused]] const auto bound = bind(gpu, kernel);
    gpu.launch(kernel, items, buffer);
    gpu.read(buffer, 0, std::as_writable_bytes(std::span(data)));
    return data;
  }

  RecordedLog log;
  Stop stop;
  opencl::ProgramCache cache{std::nullopt, log.log()};
  opencl::Device device = first_device();
  std::shared_ptr<opencl::DagCache> dags = std::make_shared<opencl::DagCache>();

 private:
  // Found once: after a test has loaded Oclgrind, that answers to the name libOpenCL.so, as a GPU.
  static const opencl::Device& first_device() {
    static const opencl::Device found = opencl::find_devices({}).front();
    return found;
  }

  std::optional<opencl::GpuContext> gpu_;
};

}  // namespace sluice::test
