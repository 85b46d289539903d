// A worked exchange with a Webchain pool. Its share really meets difficulty 1000.
#pragma once

#include <algorithm>
#include <string>

#include "base/json.h"
#include "net/protocols/table.h"
#include "support/vectors.h"

namespace sluice::test {

// A pool's dialect, whose greeting has been sent.
struct Talk {
  explicit Talk(const PoolSettings& pool) : dialect(dialect_for(pool).make(pool, memory)) {}

  Reaction receive(const std::string& line) const { return dialect->receive(Json::parse(line)); }

  PoolQuirks memory;
  std::unique_ptr<Dialect> dialect;
  Json greeting = dialect->greeting();
};

inline Vector example_vector() {
  const auto vectors = load_vectors("lyra2");
  return *std::ranges::find_if(
      vectors, [](const Vector& it) { return it.source.find("protocol example") != std::string::npos; });
}

inline PoolSettings example_pool(Endpoint address = {"pool.example", 3333}) {
  return {.address = std::move(address),
          .user = "0x12ab12ab12ab12ab12ab12ab12ab12ab12ab12ab",
          .worker_id = "rig1"};
}

// Json::add repeats a key, and the last one counts, so a test can change a field by adding it.
inline Json example_job() {
  static const std::string input = to_hex(example_vector().input);
  return Json::object({{"algo", "lyra2v2-webchain"},
                       {"blob", input.substr(0, input.size() - 16) + std::string(16, '0')},
                       {"job_id", "b677fca7a815034fbe30f6b010ef9827"},
                       {"target", "efa7c64b37894100"}});
}

inline std::string login_reply(const Json& job = example_job(), const std::string& more = "") {
  return R"({"id":1,"jsonrpc":"2.0","result":{"id":"0","job":)" + job.text() + more + R"(,"status":"OK"}})";
}

inline std::string job_push(const Json& job) {
  return R"({"jsonrpc":"2.0","method":"job","params":)" + job.text() + "}";
}

}  // namespace sluice::test
