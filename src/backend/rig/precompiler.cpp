#include "backend/rig/precompiler.h"

#include <chrono>
#include <string>
#include <thread>
#include <utility>

namespace sluice {
namespace {

void compile_kernels(opencl::GpuContext gpu, const opencl::SearcherRequest& request, std::uint64_t height) {
  opencl::Plan plan = opencl::make_plan(request.device, request.algorithm, request.wanted, Log());
  plan.intensity = plan.worksize;  // The running kernels keep their memory.
  const opencl::Family& family = opencl::family_of(request.algorithm);
  const opencl::Results results(gpu, family.has_mix);
  const auto pipeline = family.create({gpu, request.algorithm, plan, results.buffer()});
  while (!pipeline->move_to(height)) std::this_thread::sleep_for(std::chrono::milliseconds(20));
}

}  // namespace

// An error stays in the future. The trial will meet it again, and report it.
bool Precompiler::compile(const opencl::GpuContext& gpu, opencl::SearcherRequest request,
                          const KernelSettings& tuning, std::optional<std::uint64_t> height) {
  if (compiling_.valid() && !has_ended(compiling_)) return false;
  if (algorithm_ == &request.algorithm && tuning_ == tuning) return true;
  algorithm_ = &request.algorithm;
  tuning_ = request.device.tuned[std::string(algorithm_->name)] = tuning;
  compiling_ = std::async(std::launch::async, compile_kernels,
                          gpu.with_own_queue(request.device, opencl::CacheUse::normal, request.log), request,
                          height.value_or(algorithm_->known_answer.height));
  return false;
}

}  // namespace sluice
