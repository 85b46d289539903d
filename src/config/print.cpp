#include "config/print.h"

#include "base/json.h"
#include "config/tables.h"

namespace sluice {
namespace {

using config::Value;

Json json_of(const Value& value) {
  switch (value.kind) {
    case Value::Kind::null:
      return {};
    case Value::Kind::text:
      return value.text;
    case Value::Kind::list: {
      Json list = Json::array();
      for (const Value& item : value.items) list.push(json_of(item));
      return list;
    }
    case Value::Kind::object: {
      Json object = Json::object();
      for (const Value& member : value.items) object.add(member.key, json_of(member));
      return object;
    }
    default:
      return Json::parse(value.text);
  }
}

}  // namespace

std::string to_json(const Config& config) {
  config::Draft draft{.config = config};
  for (const PoolSettings& pool : config.network.pools) {
    draft.pools.emplace_back().settings = pool;
    draft.user_agent = pool.user_agent;
  }
  return json_of(write_object(config::general_table(), draft)).pretty() + '\n';
}

}  // namespace sluice
