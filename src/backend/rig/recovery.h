// What a GPU's worker does about a failure.
#pragma once

#include <exception>

namespace sluice {

enum class Fault {
  driver,           // A call failed, or a launch was lost.
  out_of_memory,    // The driver or the host refused memory.
  wrong_hash,       // In a self-test, in a DAG's sample, or too often among the shares.
  no_program,       // No kernel compiles.
  unsuitable_work,  // The job does not suit the GPU's VRAM or settings.
};

Fault fault_of(const std::exception& error);

struct RecoveryState {
  static constexpr unsigned max_restarts = 3;

  unsigned restarts = 0;           // So far. Each has halved the batch.
  bool is_overclocked = false;     // By settings that are in force.
  bool was_mining = false;         // Otherwise its kernels were still being compiled or tested.
  bool has_passed_before = false;  // These very kernels have passed their self-test.
  bool kernel_follows_height = false;
  bool is_first_work = false;  // The GPU has never mined, and this is the algorithm that it was started for.
  bool awaits_other_work = true;  // False in a benchmark or a demo, where none will come.
};

enum class Recovery {
  restart,           // With a new context and half the batch.
  use_stock_clocks,  // The same without the overclock, and at full size.
  recompile,         // Through the fallbacks to simpler kernels.
  stand_by,          // Until the work changes, or some minutes have passed.
  disable,           // Until the settings or the algorithm change, or the user resumes it.
};

Recovery choose_recovery(const RecoveryState& state, Fault fault);

}  // namespace sluice
