#include "net/protocols/common/fields.h"
#include "net/protocols/common/get_work.h"
#include "net/protocols/webchain/webchain.h"

namespace sluice {
namespace {

class WebchainNode final : public GetWorkNode {
 public:
  explicit WebchainNode(const Algorithm& algorithm) : algorithm_(algorithm) {}

 private:
  Job read_job(const Json& work) const override {
    return {.algorithm = &algorithm_,
            .input = read_blob(work[1], algorithm_),
            .height = hex_number(work[3]),
            .nonce_space = {.free_bits = algorithm_.nonce.bits()}};
  }

  const Algorithm& algorithm_;
};

}  // namespace

NodeKind webchain_node() {
  return {.payee = GetWorkNode::payee,
          .poll_interval = Seconds(0.25),  // Blocks are only seconds apart.
          .make = [](const Algorithm& algorithm, const std::string&) -> std::unique_ptr<NodeDialect> {
            return std::make_unique<WebchainNode>(algorithm);
          }};
}

}  // namespace sluice
