// SHIM_WAVE=N   PoCL runs the code for AMD's compiler, whose builtins are emulated for waves of N work-items
#include <string>

#include "shim.h"

namespace {

// As AMD's instruction set defines them. `exchange` is a parameter of the function that permutes.
constexpr const char* builtins = R"(
#define LOWER_LANES ((1ul << get_local_id(0) % WAVE) - 1)
#define __builtin_amdgcn_mbcnt_lo(mask, sum) (popcount((mask) & (uint)LOWER_LANES) + (sum))
#define __builtin_amdgcn_mbcnt_hi(mask, sum) (popcount((mask) & (uint)(LOWER_LANES >> 32)) + (sum))
#define __builtin_amdgcn_fence(order, scope)
#define __builtin_amdgcn_wave_barrier() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define __builtin_amdgcn_ds_bpermute(address, value) permute_in_wave(exchange, address, value)

static inline uint permute_in_wave(local uint* exchange, uint address, uint value) {
  exchange[get_local_id(0)] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  value = exchange[get_local_id(0) / WAVE * WAVE + address / 4 % WAVE];
  barrier(CLK_LOCAL_MEM_FENCE);
  return value;
}
)";

}  // namespace

void shim::emulate_radeon(std::string& source) {
  const auto wave = setting("SHIM_WAVE");
  if (!wave) return;
  // The exchange becomes real memory, and loops with barriers stay rolled, which PoCL compiles far sooner.
  for (const auto& [old, replacement] :
       {std::pair<std::string, const char*>{"typedef int Exchange", "typedef local uint* Exchange"},
        {"const Exchange name = 0", "local uint name[items]"},
        {"_Pragma(\"unroll 4\")", "_Pragma(\"unroll 1\")"}}) {
    if (const std::size_t place = source.find(old); place != std::string::npos)
      source.replace(place, old.size(), replacement);
  }
  source.insert(0, "#define WAVE " + *wave + builtins);
}
