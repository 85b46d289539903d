#include "backend/opencl/dag/dag_cache.h"

#include <algorithm>
#include <utility>

#include "backend/opencl/driver/memory_budget.h"
#include "base/errors.h"
#include "base/text.h"
#include "platform/folders.h"

namespace sluice::opencl {
namespace {

// Its VRAM is free only once its launches have ended.
bool is_unused(const std::shared_ptr<Dag>& dag) {
  return dag.use_count() == 1 && !dag->waiting_since();
}

}  // namespace

void check_fit(const Device& device, const DagSpec& spec, std::string_view algorithm) {
  const MemoryBudget budget = memory_budget(device);
  const std::string needs =
      fmt::format("{} needs {} of VRAM at this height, and {} has {}", algorithm,
                  format_size(spec.memory_needed()), device.label(), budget.description);
  if (spec.memory_needed() > budget.most)
    throw NoDeviceError(fmt::format("{}, of which {} can be used. `sluice coins` shows what fits", needs,
                                    format_size(budget.most)));
  if (DagShape(device, spec).parts > max_buffers)
    throw NoDeviceError(fmt::format("{}, but only {} in one buffer", needs, format_size(device.max_buffer)));
}

std::shared_ptr<ethash::LightCaches> light_caches_for(const DeviceSettings& settings) {
  const auto folder = settings.cache ? cache_folder() : std::nullopt;
  return std::make_shared<ethash::LightCaches>(folder ? std::optional(*folder / "light") : std::nullopt);
}

std::shared_ptr<Dag> DagCache::find(const Device& device, const DagSpec& spec) {
  const auto found = std::ranges::find_if(dags_, [&](const auto& it) {
    // A fallback to simpler code must not inherit the failure of a build that is under way.
    if (it->is_building() && it->spec().source.options != spec.source.options) return false;
    return it->spec().key == spec.key && it->shape() == DagShape(device, spec) && !it->has_failed() &&
           !it->is_obsolete;
  });
  if (found == dags_.end()) return nullptr;
  dags_.splice(dags_.end(), dags_, found);
  return dags_.back();
}

bool DagCache::make_room(const Device& device, std::uint64_t bytes) {
  advance(false);
  for (;;) {
    std::uint64_t total = bytes;
    for (const auto& dag : dags_) total += dag->spec().bytes();
    if (dags_.empty() || total <= memory_budget(device).comfortable) return true;
    const auto oldest = std::ranges::find_if(dags_, is_unused);
    if (oldest == dags_.end()) return false;
    dags_.erase(oldest);
  }
}

std::shared_ptr<Dag> DagCache::start_build(const GpuContext& gpu, Dag::Recipe recipe) {
  const bool lasts_one_block = recipe.spec.prefetch_time.has_value();
  // Those of past blocks will never be needed again.
  if (lasts_one_block)
    std::erase_if(dags_, [](const auto& it) { return it->spec().prefetch_time && is_unused(it); });
  // A DAG that changes at every block cannot wait its turn each time.
  if (builds_++ == 0 || !lasts_one_block) recipe.delay = stagger_;
  return dags_.emplace_back(std::make_shared<Dag>(gpu, std::move(recipe)));
}

void DagCache::advance(bool may_launch) {
  for (const auto& dag : dags_) dag->advance(may_launch && dag.use_count() > 1);
  std::erase_if(dags_, [](const auto& it) {
    return is_unused(it) && (it->is_obsolete || it->has_failed() || it->is_building());
  });
}

std::optional<Clock::time_point> DagCache::waiting_since() const {
  std::optional<Clock::time_point> oldest;
  for (const auto& dag : dags_) oldest = earlier(oldest, dag->waiting_since());
  return oldest;
}

}  // namespace sluice::opencl
