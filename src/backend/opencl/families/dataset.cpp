#include "backend/opencl/families/dataset.h"

#include <fmt/format.h>

#include <algorithm>

#include "crypto/keccak.h"
#include "crypto/words.h"

namespace sluice::opencl {

TableSpec dataset_spec(const ethash::Epoch& epoch, const Plan& plan) {
  Plan own = plan;
  own.worksize = std::min(plan.worksize, 128U);
  ProgramSource source = own.source("ethash/dataset.cl");
  source.define("TEAM", plan.kernel->width() > 1 && own.worksize % 4 == 0 ? 4 : 1);
  source.add_table("KECCAK_CONSTANTS", keccak::round_constants);
  return {.key = fmt::format("{} {} {} {}", to_hex(epoch.seed), epoch.cache_nodes, epoch.dataset_nodes,
                             epoch.parents),
          .rows = epoch.dataset_nodes,
          .row_bytes = sizeof(ethash::Node),
          .light_cache = epoch,
          .source = source,
          .worksize = own.worksize,
          .constants = {epoch.cache_nodes, UINT32_MAX / epoch.cache_nodes, epoch.parents},
          .expected_row = [](std::uint32_t row, const ethash::LightCache* cache) {
            const std::vector<ethash::Node> node = cache->dataset_nodes(row, 1);
            const ByteView bytes = bytes_in(node);
            return Bytes(bytes.begin(), bytes.end());
          }};
}

}  // namespace sluice::opencl
