#include "backend/opencl/families/ethash_source.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include "crypto/keccak.h"

namespace sluice::opencl {
namespace {

using ethash::Instruction;

std::string value_of(const Instruction& it) {
  constexpr std::array<std::string_view, 11> operations{"r[{}] + r[{}]",
                                                        "r[{}] * r[{}]",
                                                        "mul_hi(r[{}], r[{}])",
                                                        "min(r[{}], r[{}])",
                                                        "rotate32(r[{}], r[{}])",
                                                        "rotate_right(r[{}], r[{}])",
                                                        "r[{}] & r[{}]",
                                                        "r[{}] | r[{}]",
                                                        "r[{}] ^ r[{}]",
                                                        "leading_zeros_of_both(r[{}], r[{}])",
                                                        "popcount(r[{}]) + popcount(r[{}])"};
  if (it.kind == Instruction::Kind::look_up) return fmt::format("look_up(table, r[{}])", it.a);
  if (it.kind == Instruction::Kind::load) return fmt::format("unit.s{}", it.a);
  return fmt::format(fmt::runtime(operations.at(it.operation)), it.a, it.b);
}

std::string statement_of(const Instruction& it) {
  constexpr std::array<std::string_view, 4> merges{
      "r[{0}] = 33 * r[{0}] + ({1});", "r[{0}] = 33 * (r[{0}] ^ ({1}));",
      "r[{0}] = rotate32(r[{0}], {2}) ^ ({1});", "r[{0}] = rotate32(r[{0}], 32 - {2}) ^ ({1});"};
  return " \\\n  " +
         fmt::format(fmt::runtime(merges.at(it.merge_form())), it.target, value_of(it), it.merge_turn());
}

std::string macros_of(const std::vector<Instruction>& program) {
  std::string compute = "#define COMPUTE(r, table)", merge = "\n#define MERGE(r, unit)";
  for (const Instruction& it : program)
    (it.kind == Instruction::Kind::load ? merge : compute) += statement_of(it);
  return compute + merge + '\n';
}

}  // namespace

bool has_room_for_copies(const Device& device) {
  // These report 48 KiB of local memory, and grant a kernel that declares it 227.
  return device.fast_path == FastPath::nvidia_ptx &&
         (device.nvidia_generation == 9 || device.nvidia_generation == 10);
}

std::uint32_t progpow_copies(const Plan& plan, const Device& device) {
  const bool has_copies = has_room_for_copies(device) && plan.kernel->team > 1 && plan.worksize % 512 == 0;
  return has_copies ? plan.worksize / 128 : 1;
}

ProgramSource ethash_source(const ethash::Parameters& parameters, const Plan& plan, const Device& device,
                            std::uint64_t height) {
  const auto& rule = parameters.progpow;
  const std::uint32_t page_nodes = rule ? 4 : 2;
  ProgramSource source = plan.source(rule ? "ethash/progpow.cl" : "ethash/ethash.cl");
  source.define("TEAM", std::min(plan.kernel->team, 4 * page_nodes))
      .define("PAGES", parameters.epochs.at(height).dag_nodes / page_nodes);
  source.add_table("KECCAK_CONSTANTS", keccak::round_constants);
  if (!rule) return source;
  source.define("REGISTERS", rule->registers)
      .define("ROUNDS", rule->rounds)
      .define("ZANO", rule->is_zano ? 1 : 0);
  source.define("COPIES", progpow_copies(plan, device));
  source.add_table("FIRST_PADDING", rule->padding.first);
  source.add_table("LAST_PADDING", rule->padding.last);
  source.generated += macros_of(ethash::progpow_program(*rule, height));
  return source;
}

}  // namespace sluice::opencl
