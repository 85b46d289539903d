#include "backend/opencl/families/quantus_line.h"

#include <algorithm>
#include <bit>
#include <span>
#include <utility>
#include <vector>

namespace sluice::opencl {
namespace {

const quantus::Addends& addends() {
  static const quantus::Addends table;
  return table;
}

std::vector<std::uint64_t> values_of(std::span<const quantus::Element> elements) {
  std::vector<std::uint64_t> values;
  for (const quantus::Element element : elements) values.push_back(element.value());
  return values;
}

std::vector<std::uint64_t> values_of(std::span<const quantus::State> states) {
  std::vector<quantus::Element> elements;
  for (const quantus::State& state : states) elements.insert(elements.end(), state.begin(), state.end());
  return values_of(elements);
}

}  // namespace

void add_quantus_tables(ProgramSource& source) {
  source.add_table("NONCE_STEPS", std::bit_cast<quantus::Block>(quantus::nonce_steps));
  source.add_table("FULL_CONSTANTS", values_of(quantus::full_constants));
  source.add_table("PARTIAL_CONSTANTS", values_of(quantus::partial_constants));
  source.add_table("DIAGONAL", values_of(quantus::diagonal));
  source.add_table("FULL_ADDENDS", values_of(addends().full));
  source.add_table("PARTIAL_ADDENDS", values_of(addends().partial));
}

QuantusLine::QuantusLine(ByteView input, cl_uint index, cl_uint longest)
    : midstate(quantus::midstate_of(input)),
      first_block(quantus::last_block_of(input)),
      first_index(index),
      length(std::min(longest, quantus::line_length(first_block))) {
  quantus::State state = quantus::outer(quantus::absorb(midstate, first_block));
  for (std::size_t i = 0; i < state.size(); ++i) state[i] += quantus::full_constants[0][i];
  rising = std::exchange(state[0], 0);
  falling = std::exchange(state[4], 0);
  for (std::size_t i = 0; i < state.size(); ++i) steady[i] = state[i].power(7) + addends().full[0][i];
}

ProgramSource with_guest(ProgramSource source, const Plan& plan, std::optional<std::uint32_t> registers) {
  constexpr std::uint32_t registers_in_unit = 65536;
  if (registers && plan.fast_path == FastPath::nvidia_ptx && *registers * plan.worksize <= registers_in_unit)
    source.define("LIMITS_REGISTERS", 1).options += fmt::format(" -cl-nv-maxrregcount={}", *registers);
  add_quantus_tables(source.define("GUEST", 1).define("SIEVE", 1));
  return source;
}

GuestArguments::GuestArguments(const Guest& guest, const Device& device, const Plan& plan, cl_uint first)
    : line(guest.batch.input, 0, guest.batch.count),
      search(guest.batch),
      first_group(first),
      groups(std::max(Guest::work_items(guest.intensity, device) / plan.worksize, 1U)) {}

std::optional<NonceRange> take_long_line(const Job& job, std::uint32_t wanted) {
  std::optional<NonceRange> best;
  // A range may be cut short by the end of a roll, but two in a row are not.
  for (int ranges = 0; ranges < 2 && (!best || best->count < wanted); ++ranges) {
    const auto range = job.nonces->take(std::min(std::uint64_t{wanted} * 16, std::uint64_t{1} << 31));
    if (!range) break;
    Bytes input = job.input_for(range->roll, range->first);
    for (std::uint64_t done = 0, length = 0; done < range->count; done += length) {
      job.algorithm->nonce.write(input, range->first + done);
      length =
          std::min<std::uint64_t>(quantus::line_length(quantus::last_block_of(input)), range->count - done);
      if (!best || length > best->count)
        best = {range->roll, range->first + done, std::min<std::uint64_t>(length, wanted)};
    }
  }
  return best;
}

}  // namespace sluice::opencl
