#include "config/print.h"

#include "base/text.h"
#include "config/tables.h"

namespace sluice {

std::string to_json(const Config& config) {
  config::Draft draft{.config = config};
  for (const PoolSettings& pool : config.network.pools) {
    draft.pools.emplace_back().settings = pool;
    draft.user_agent = pool.user_agent;
  }
  return write_object(config::general_table(), draft).pretty() + '\n';
}

Config with_secrets_masked(Config config) {
  const std::string stars(config::masked);
  for (PoolSettings& pool : config.network.pools) {
    if (!pool.password.empty() && pool.password != PoolSettings{}.password) pool.password = stars;
    if (pool.node_login) pool.node_login = std::string(split(*pool.node_login, ':').front()) + ':' + stars;
  }
  if (config.http.access_token) config.http.access_token = stars;
  return config;
}

}  // namespace sluice
