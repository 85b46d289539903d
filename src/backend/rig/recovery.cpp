#include "backend/rig/recovery.h"

#include <new>

#include "backend/opencl/programs/gpu_context.h"
#include "base/errors.h"

namespace sluice {
namespace {

template <class... Errors>
bool is_one_of(const std::exception& error) {
  return (dynamic_cast<const Errors*>(&error) || ...);
}

}  // namespace

Fault fault_of(const std::exception& error) {
  if (is_one_of<opencl::WrongAnswer>(error)) return Fault::wrong_hash;
  if (is_one_of<opencl::BuildError, opencl::WorkGroupTooLarge>(error)) return Fault::no_program;
  if (is_one_of<NoDeviceError, UsageError>(error)) return Fault::unsuitable_work;
  const auto* const call = dynamic_cast<const opencl::ClError*>(&error);
  const bool lacks_vram = call && call->code() == CL_MEM_OBJECT_ALLOCATION_FAILURE;
  return lacks_vram || is_one_of<std::bad_alloc>(error) ? Fault::out_of_memory : Fault::driver;
}

Recovery choose_recovery(const RecoveryState& state, Fault fault) {
  const Recovery wait = state.awaits_other_work ? Recovery::stand_by : Recovery::disable;
  if (fault == Fault::unsuitable_work) return wait;

  // A first self-test that fails has been through every kernel, so the GPU is not the likely cause.
  const bool is_proven = state.was_mining || (state.has_passed_before && !state.kernel_follows_height);
  if (fault == Fault::no_program || (fault == Fault::wrong_hash && !is_proven)) {
    if (state.was_mining) return Recovery::recompile;
    if (fault == Fault::wrong_hash && state.is_overclocked) return Recovery::use_stock_clocks;
    return state.is_first_work && !state.kernel_follows_height ? Recovery::disable : wait;
  }

  if (state.restarts < RecoveryState::max_restarts) return Recovery::restart;
  if (fault == Fault::out_of_memory) return wait;
  return state.is_overclocked ? Recovery::use_stock_clocks : Recovery::disable;
}

}  // namespace sluice
