#include "backend/opencl/families/cryptonight_source.h"

#include <algorithm>
#include <bit>

#include "crypto/aes.h"
#include "crypto/cryptonight/final_hashes.h"
#include "crypto/keccak.h"

namespace sluice::opencl {
namespace {

using namespace cryptonight;

bool uses_local_tables(const Plan& plan, const Device& device) {
  return (plan.kernel->name == "tables" || plan.kernel->name == "lanes") && device.has_on_chip_memory();
}

// As many copies of the 1 KiB table as there are banks, if they fit beside the lanes' exchange.
std::uint64_t table_copies(const Plan& plan, const Device& device) {
  const std::uint64_t exchange = plan.fast_path == FastPath::none ? 24 * 8 * plan.worksize : 0;
  if (!uses_local_tables(plan, device) || device.local_memory < exchange) return 0;
  return std::min<std::uint64_t>(std::bit_floor((device.local_memory - exchange) >> 10), 32);
}

std::vector<std::uint64_t> words_of(ByteView bytes) {
  std::vector<std::uint64_t> words;
  for (; !bytes.empty(); bytes = bytes.subspan(8))
    words.push_back(load_integer(bytes.first(8), ByteOrder::little));
  return words;
}

std::string random_math_code(std::uint64_t height) {
  // In the order of `Operation`.
  constexpr std::array<std::string_view, 6> forms{"r[{0}] *= r[{1}]",
                                                  "r[{0}] += r[{1}] + {2}u",
                                                  "r[{0}] -= r[{1}]",
                                                  "r[{0}] = rotate(r[{0}], -r[{1}] % 32)",
                                                  "r[{0}] = rotate(r[{0}], r[{1}] % 32)",
                                                  "r[{0}] ^= r[{1}]"};
  std::string code = "INLINE void random_math(uint* r) {\n";
  for (const Instruction& it : random_math(height)) {
    const std::string_view form = forms.at(static_cast<std::size_t>(it.operation));
    code += fmt::format(fmt::runtime(form), it.target, it.source, it.constant) + ";\n";
  }
  return code + "}\n";
}

ProgramSource source_of(std::string file, const Variant& variant, const Plan& plan, std::uint64_t copies) {
  ProgramSource source = plan.source(std::move(file));
  source.define("AES_COPIES", copies);
  if (plan.scratch) source.define("SCRATCH_UNITS", variant.cells());
  std::vector<std::uint32_t> table(aes_table.begin(), aes_table.end());
  // A hash's two ends have no scratchpad, look up little, and share their program with the kernel "plain".
  if (plan.scratch && plan.kernel->name == "four-tables") {
    source.define("MALI", 1);
    for (const int bits : {8, 16, 24}) {
      for (const std::uint32_t entry : aes_table) table.push_back(std::rotl(entry, bits));
    }
  }
  source.add_table("AES_TABLE", table);
  return source;
}

}  // namespace

std::uint32_t cryptonight_team(const Variant& variant, const Plan& plan) {
  if (variant.base == Base::gpu) return 16;
  const bool visits_lines = variant.base == Base::v2 || variant.base == Base::r;
  return visits_lines && plan.kernel->name == "lanes" ? 4 : 1;
}

ProgramSource cryptonight_sweeps_source(const Variant& variant, const Plan& plan, const Device& device) {
  ProgramSource source = source_of("cryptonight/sweeps.cl", variant, plan, table_copies(plan, device));
  if (variant.absorbs_heavily()) source.define("HEAVY", 1);
  if (variant.base == Base::gpu) source.define("FLOAT", 1);
  source.add_table("KECCAK_CONSTANTS", keccak::round_constants);
  return source;
}

ProgramSource cryptonight_ends_source(const Variant& variant, Plan plan, const Device& device) {
  plan.scratch.reset();
  ProgramSource source = source_of("cryptonight/ends.cl", variant, plan, table_copies(plan, device));
  if (variant.base == Base::gpu) source.define("FLOAT", 1);
  source.add_table("KECCAK_CONSTANTS", keccak::round_constants);
  source.add_table("JH_CONSTANTS", words_of(jh_sliced_constants()));
  source.add_table("JH_START", words_of(jh_initial_state()));
  return source;
}

ProgramSource cryptonight_loop_source(const Variant& variant, const Plan& plan, const Device& device,
                                      std::uint64_t height) {
  // The loop waits for memory, and looks up too little for collisions to matter.
  const bool copies_table = uses_local_tables(plan, device) && variant.base != Base::gpu;
  ProgramSource source = source_of("cryptonight/loop.cl", variant, plan, copies_table ? 1 : 0);
  source.define("BASE", static_cast<unsigned>(variant.base));
  source.define("TEAM", cryptonight_team(variant, plan)).define("REACH", variant.reach);
  for (const auto& [tweak, name] : {std::pair{fold, "FOLD"},
                                    {reverse, "REVERSE"},
                                    {ccx, "CCX"},
                                    {heavy, "HEAVY"},
                                    {tube, "TUBE"},
                                    {xhv, "XHV"}}) {
    if (variant.has(tweak)) source.define(name, 1);
  }
  if (variant.base == Base::r) source.generated += random_math_code(height);
  // With more registers, which some heights would take, a batch no longer runs all at once.
  if (variant.base == Base::r && plan.fast_path == FastPath::nvidia_ptx &&
      cryptonight_team(variant, plan) > 1)
    source.define("FEW_REGISTERS", 1).options += " -cl-nv-maxrregcount=64";
  if (variant.base == Base::gpu && device.divides_exactly) {
    source.define("EXACT_DIVISION", 1).options += " -cl-fp32-correctly-rounded-divide-sqrt";
  }
  return source;
}

}  // namespace sluice::opencl
