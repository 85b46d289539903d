#include "backend/opencl/search/plan.h"

#include <algorithm>
#include <bit>

#include "backend/opencl/driver/memory_budget.h"
#include "base/errors.h"
#include "base/text.h"

namespace sluice::opencl {
namespace {

constexpr std::uint32_t chunked_layout = 2;
constexpr std::uint32_t default_mem_chunk = 2;

const KernelChoice& find_kernel(const Algorithm& algorithm, const std::string& name) {
  const std::string lower = lower_case(name);
  std::vector<std::string> names;
  for (const KernelChoice& kernel : family_of(algorithm).kernels) {
    if (kernel.name == lower || std::ranges::count(kernel.aliases, lower) > 0) return kernel;
    names.emplace_back(kernel.name);
    for (const std::string_view alias : kernel.aliases)
      names.push_back(fmt::format("{} (= {})", alias, kernel.name));
  }
  throw UsageError(fmt::format("kernel: {} has no kernel \"{}\". It has: {}", algorithm.name, printable(name),
                               join(names)));
}

void tell_idle_settings(const Plan& plan, const Algorithm& algorithm, const KernelSettings& wanted,
                        const Log& log) {
  const auto tell = [&](std::string_view key) { log.info("{} has no effect on {}", key, algorithm.name); };
  if (wanted.vectors && !plan.vectors) tell("vectors");
  if (wanted.strided_index && !plan.scratch) tell("strided_index");
  if (wanted.mem_chunk && !plan.scratch) tell("mem_chunk");
  if (wanted.mem_chunk && plan.scratch && plan.strided_index != chunked_layout) {
    log.info("mem_chunk has no effect unless strided_index is 2");
  }
  if (wanted.kernel && lower_case(*wanted.kernel) != plan.kernel->name) {
    log.info("kernel \"{}\" maps to sluice's kernel \"{}\"", *wanted.kernel, plan.kernel->name);
  }
}

void fit_worksize(Plan& plan, const Device& device, const KernelSettings& wanted, const Log& log) {
  const auto most =
      static_cast<std::uint32_t>(device.max_work_group / plan.kernel->width() * plan.kernel->team);
  if (most == 0) {
    throw UsageError(fmt::format("kernel: \"{}\" needs work-groups of {}, and {} allows {}",
                                 plan.kernel->name, plan.kernel->width(), device.label(),
                                 device.max_work_group));
  }
  const std::uint32_t team = plan.kernel->team;
  if (plan.worksize % team != 0) {
    plan.worksize += team - plan.worksize % team;
    if (wanted.worksize)
      log.warning("worksize {} is raised to {}, a multiple of {}", *wanted.worksize, plan.worksize, team);
  }
  if (plan.worksize <= most) return;
  plan.worksize = wanted.worksize ? most : std::bit_floor(most);
  if (!wanted.worksize) return;
  log.warning("worksize {} is lowered to {}: the device allows {} work-items in a group, and a hash takes {}",
              *wanted.worksize, most, device.max_work_group, plan.kernel->lanes);
}

// How many hashes each thread can have in so much memory, in whole work-groups if there is room for one.
std::uint32_t hashes_in(std::uint64_t memory, const Plan& plan, const Device& device) {
  const std::uint64_t per_buffer = device.max_buffer / plan.scratch->bytes() / plan.worksize * plan.worksize;
  const std::uint64_t hashes = std::min(
      {memory / plan.threads / plan.scratch->bytes(), per_buffer * max_buffers, std::uint64_t{INT32_MAX}});
  return static_cast<std::uint32_t>(hashes < plan.worksize ? hashes : hashes - hashes % plan.worksize);
}

void fit_scratch(Plan& plan, const Device& device, const Algorithm& algorithm, const KernelSettings& wanted,
                 const Log& log) {
  const auto lower_worksize = [&](std::uint64_t most, std::string_view reason) {
    if (plan.worksize <= most || most == 0) return;
    if (wanted.worksize) log.warning("worksize {} is lowered to {}: {}", plan.worksize, most, reason);
    plan.worksize = static_cast<std::uint32_t>(wanted.worksize ? most : std::bit_floor(most));
  };
  lower_worksize(device.max_buffer / plan.scratch->bytes(), "a work-group must fit in one buffer");
  if (wanted.intensity) lower_worksize(*wanted.intensity, "it cannot exceed the intensity");

  const MemoryBudget budget = memory_budget(device);
  const std::uint32_t fitting = hashes_in(wanted.intensity ? budget.most : budget.comfortable, plan, device);
  const std::string needs =
      fmt::format("each hash of {} needs {}, and {} has {}", algorithm.name,
                  format_size(plan.scratch->bytes()), device.label(), budget.description);
  if (fitting == 0) throw NoDeviceError("not one hash fits: " + needs);
  if (wanted.intensity && plan.intensity > fitting) {
    throw UsageError(
        fmt::format("intensity: {} does not fit: {}. The largest intensity that fits{} is {}", plan.intensity,
                    needs, plan.threads > 1 ? fmt::format(" with {} threads", plan.threads) : "", fitting));
  }
  if (!wanted.intensity) {
    const std::uint32_t wish = std::max(plan.intensity / plan.threads, plan.worksize);
    if (fitting < wish && budget.bound_by_host) log.info("the intensity is held to {}: {}", fitting, needs);
    // Work-groups that spread evenly over the compute units end together, which is worth a few hashes.
    const std::uint32_t uneven = fitting % (std::max(device.compute_units, 1U) * plan.worksize);
    plan.intensity = std::min(wish, uneven <= fitting / 32 ? fitting - uneven : fitting);
    lower_worksize(plan.intensity, "the memory holds no more hashes");
  }

  const std::uint32_t whole_groups = plan.intensity - plan.intensity % plan.worksize;
  if (whole_groups == plan.intensity || (wanted.intensity && plan.strided_index != chunked_layout)) return;
  if (wanted.intensity) {
    log.warning("intensity {} is reduced to {}: strided_index 2 needs a multiple of the worksize, {}",
                plan.intensity, whole_groups, plan.worksize);
  }
  plan.intensity = whole_groups;
}

}  // namespace

void Plan::shrink(unsigned times) {
  if (times == 0) return;
  intensity = std::max((intensity >> times) / worksize * worksize, std::min(worksize, intensity));
  launch_time /= 1U << times;
}

std::uint32_t Plan::batch_size() const {
  return static_cast<std::uint32_t>(
      std::min(std::uint64_t{intensity} * vectors.value_or(1), std::uint64_t{1} << 31));
}

ProgramSource Plan::source(std::string file) const {
  ProgramSource source{.file = std::move(file)};
  source.define("WORKSIZE", worksize).define("LANES", kernel->lanes);
  if (kernel->has_nontemporal_loads) source.define("NONTEMPORAL", 1);
  if (vectors) source.define("VECTORS", *vectors);
  if (scratch) source.define("STRIDED_INDEX", strided_index).define("MEM_CHUNK", 1U << mem_chunk);
  if (fast_path == FastPath::nvidia_ptx) source.define("NVIDIA_PTX", 1);
  if (fast_path == FastPath::amd_gcn) source.define("AMD_GCN", 1);
  return source;
}

KernelSettings Plan::settings() const {
  KernelSettings values{.intensity = intensity,
                        .worksize = worksize,
                        .threads = threads,
                        .vectors = vectors,
                        .kernel = std::string(kernel->name)};
  if (scratch) values.strided_index = strided_index;
  if (scratch && strided_index == chunked_layout) values.mem_chunk = mem_chunk;
  return values;
}

std::string Plan::summary() const {
  std::string text = fmt::format("kernel {}, intensity {}{}, worksize {}", kernel->name,
                                 has_short_batches() ? "up to " : "", intensity, worksize);
  if (vectors) text += fmt::format(", vectors {}", *vectors);
  if (scratch) text += fmt::format(", strided_index {}", strided_index);
  if (settings().mem_chunk) text += fmt::format(", mem_chunk {}", mem_chunk);
  if (threads > 1) text += fmt::format(", threads {}", threads);
  if (scratch) text += ", " + format_size(scratch->bytes() * intensity * threads);
  return text;
}

void check_settings(const Algorithm& algorithm, const KernelSettings& wanted) {
  if (wanted.kernel) find_kernel(algorithm, *wanted.kernel);
  const Family& family = family_of(algorithm);
  if (!family.scratch || !wanted.mem_chunk) return;
  const ScratchShape scratch = family.scratch(algorithm);
  const auto most = static_cast<std::uint32_t>(std::countr_zero(scratch.units));
  if (*wanted.mem_chunk > most) {
    throw UsageError(
        fmt::format("mem_chunk: {} is too large for the {} scratchpad of {}. The range is 0 to {}",
                    *wanted.mem_chunk, format_size(scratch.bytes()), algorithm.name, most));
  }
}

Plan make_plan(const Device& device, const Algorithm& algorithm, const KernelSettings& wanted,
               const Log& log) {
  check_settings(algorithm, wanted);
  const Family& family = family_of(algorithm);
  const KernelSettings values =
      device.with_tuning(wanted, algorithm).over(default_settings(device, algorithm));
  Plan plan{.kernel = &find_kernel(algorithm, values.kernel.value()),
            .fast_path = device.fast_path,
            .intensity = values.intensity.value(),
            .automatic_intensity = !wanted.intensity,
            .worksize = values.worksize.value(),
            .threads = values.threads.value_or(1),
            .launch_time = values.launch_time.value_or(Seconds{0.1}),
            .guest = values.dual_intensity == 0U ? nullptr : algorithm.dual};
  if (!wanted.kernel && plan.kernel->width() > device.max_work_group) plan.kernel = &family.kernels.front();
  if (family.has_vectors) plan.vectors = values.vectors.value();
  fit_worksize(plan, device, wanted, log);
  if (family.scratch) {
    plan.scratch = family.scratch(algorithm);
    plan.strided_index = values.strided_index.value();
    plan.mem_chunk = values.mem_chunk.value_or(default_mem_chunk);
    fit_scratch(plan, device, algorithm, wanted, log);
  }
  tell_idle_settings(plan, algorithm, wanted, log);
  return plan;
}

}  // namespace sluice::opencl
