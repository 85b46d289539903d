#include "backend/opencl/families/kawpow_source.h"

#include <fmt/format.h>
#include <array>
#include <string_view>
#include "crypto/ethash/kawpow_program.h"

namespace sluice::opencl {
namespace {

using ethash::Instruction;

std::string value_of(const Instruction& it) {
  constexpr std::array<std::string_view, 11> operations{"r[{}] + r[{}]",
                                                        "r[{}] * r[{}]",
                                                        "mul_hi(r[{}], r[{}])",
                                                        "min(r[{}], r[{}])",
                                                        "rotate32(r[{}], r[{}])",
                                                        "rotate32(r[{}], -r[{}])",
                                                        "r[{}] & r[{}]",
                                                        "r[{}] | r[{}]",
                                                        "r[{}] ^ r[{}]",
                                                        "clz(r[{}]) + clz(r[{}])",
                                                        "popcount(r[{}]) + popcount(r[{}])"};
  if (it.kind == Instruction::Kind::look_up) return fmt::format("table[r[{}] % TABLE_WORDS]", it.a);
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

}  // namespace

std::string kawpow_macros(std::uint64_t period) {
  std::string compute = "#define COMPUTE(r, table)", merge = "\n#define MERGE(r, unit)";
  for (const Instruction& it : ethash::kawpow_program(period))
    (it.kind == Instruction::Kind::load ? merge : compute) += statement_of(it);
  return compute + merge + '\n';
}

}  // namespace sluice::opencl
