// What Quantus's own kernel shares with the kernels that have it as their guest.
#pragma once

#include <optional>

#include "backend/opencl/search/plan.h"
#include "crypto/quantus/quantus.h"

namespace sluice::opencl {

// The constants of cl/quantus/search.cl.
void add_quantus_tables(ProgramSource& source);

// `NonceLine` of cl/quantus/search.cl: the nonces from an input's own on, as far as they lie on a line.
struct QuantusLine {
  QuantusLine(ByteView input, cl_uint index, cl_uint longest);

  quantus::State midstate;
  quantus::Block first_block;
  quantus::Element rising, falling;
  quantus::State steady;
  cl_uint first_index;
  cl_uint length;
};

// The program with cl/guest.cl turned on. On NVIDIA's GPUs, a limit on its `registers` lets the guests
// displace fewer of the host's groups.
ProgramSource with_guest(ProgramSource source, const Plan& plan,
                         std::optional<std::uint32_t> registers = std::nullopt);

// Guests must start while the host's groups run, so they go before many short groups, and after a few long
// ones.
enum class GuestPlace { first, last };

// `Guest` of cl/guest.cl.
struct GuestArguments {
  GuestArguments(const Guest& guest, const Device& device, const Plan& plan, cl_uint first);

  QuantusLine line;
  Search search;
  cl_uint first_group;
  cl_uint groups;
};

// Launches a kernel that was compiled `with_guest`. The host needs so many work-items.
template <class... Args>
Pending launch_with_guest(const PipelineInputs& host, Kernel& kernel, std::size_t items, const Guest& guest,
                          GuestPlace place, const Args&... arguments) {
  const auto host_groups = static_cast<cl_uint>((items + host.plan.worksize - 1) / host.plan.worksize);
  const GuestArguments guests(guest, host.gpu.device(), host.plan,
                              place == GuestPlace::first ? 0 : host_groups);
  return host.gpu.launch(kernel, std::size_t{host_groups + guests.groups} * host.plan.worksize, arguments...,
                         *guest.results, guests);
}

// A guest's launch follows a single line, so this picks a long one. The nonces around it go untried, which
// costs nothing, since a job has 2^96.
std::optional<NonceRange> take_long_line(const Job& job, std::uint32_t wanted);

}  // namespace sluice::opencl
