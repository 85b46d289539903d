#include "net/protocols/dialects.h"

namespace sluice {
namespace {

class WebchainNode final : public GetWorkNode {
 public:
  using GetWorkNode::GetWorkNode;

 private:
  Job read_job(const Json& work) const override {
    return {.algorithm = &algorithm(),
            .input = read_blob(work[1], algorithm()),
            .height = hex_number(work[3]),
            .nonce_space = {.free_bits = algorithm().nonce.bits()}};
  }
};

}  // namespace

NodeKind webchain_node() {
  return {.payee = GetWorkNode::payee,
          .poll_interval = Seconds(0.25),  // Blocks are only seconds apart.
          .block_time = Seconds(15),
          .make = make_node<WebchainNode>};
}

}  // namespace sluice
