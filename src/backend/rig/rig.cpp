#include "backend/rig/rig.h"

#include <algorithm>
#include <set>
#include <utility>

#include "backend/opencl/search/table_hold.h"
#include "backend/rig/worker.h"

namespace sluice {

Rig::Rig(const DeviceSettings& settings, RigOptions options, Log log)
    : options_(std::move(options)),
      log_(std::move(log)),
      host_(settings, log_),
      cache_(settings, log_),
      light_caches_(opencl::light_caches_for(settings)),
      verifier_(light_caches_),
      watchdog_(Heartbeat::tick, [this](const Stop&) { watch(); }) {}

Rig::~Rig() {
  stop();
}

void Rig::assign(const std::vector<Crew>& crews, const DeviceSettings& settings) {
  const std::scoped_lock lock(mutex_);
  host_.configure(settings);
  std::set<const Card*> assigned;
  for (const Crew& crew : crews) {
    for (const opencl::Device& device : crew.devices) {
      Card& gpu = enlist({device, settings, crew.board, static_cast<unsigned>(assigned.size())});
      gpu.pause(pauses_[gpu.index()]);
      hire_workers(gpu);
      assigned.insert(&gpu);
    }
  }
  for (Card& gpu : gpus_) {
    if (!assigned.contains(&gpu)) gpu.give({gpu.device(), settings});
  }
}

Card& Rig::enlist(Orders orders) {
  const auto gpu = std::ranges::find_if(gpus_, [&](const Card& it) {
    return it.device().id == orders.device.id && it.index() == orders.device.identity.index;
  });
  if (gpu == gpus_.end()) return gpus_.emplace_back(host_, std::move(orders), log_);
  orders.device.slot = gpu->device().slot;
  gpu->give(std::move(orders));
  return *gpu;
}

// As many as any algorithm asks for.
void Rig::hire_workers(Card& gpu) {
  const std::shared_ptr<const Orders> orders = gpu.orders();
  std::uint32_t wanted = 1;
  const auto consider = [&](const Algorithm& algorithm) {
    wanted = std::max(wanted, opencl::threads_for(orders->device, algorithm, orders->settings));
  };
  for (const Algorithm& algorithm : algorithms()) consider(algorithm);
  if (const Algorithm* expected = orders->board->expected()) consider(*expected);
  const auto hired = std::ranges::count_if(workers_, [&](const auto& it) { return &it->gpu() == &gpu; });
  for (auto number = static_cast<std::uint32_t>(hired); number < wanted; ++number)
    workers_.push_back(std::make_unique<Worker>(*this, gpu, number));
}

void Rig::pause(std::size_t index, const std::string& reason) {
  pauses_[index] = reason;
  for (Card& gpu : gpus_) {
    if (gpu.index() == index) gpu.pause(reason);
  }
}

void Rig::restart(std::size_t index) {
  for (Card& gpu : gpus_) {
    if (gpu.index() == index) gpu.restart();
  }
}

std::vector<GpuStatus> Rig::status() const {
  std::vector<GpuStatus> all;
  for (const Card& gpu : gpus_) {
    if (gpu.orders()->board) all.push_back(gpu.status());
  }
  std::ranges::sort(all, {}, &GpuStatus::index);
  return all;
}

void Rig::stop() {
  stop_.request();
  host_.restore_gpus();
}

void Rig::watch() {
  const std::scoped_lock lock(mutex_);
  for (const auto& worker : workers_) worker->check_heartbeat();
  for (Card& gpu : gpus_) gpu.tend();
}

}  // namespace sluice
