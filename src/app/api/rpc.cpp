// The methods of /json_rpc.
#include <fmt/format.h>

#include <algorithm>

#include "app/api/api.h"
#include "base/errors.h"
#include "base/text.h"

namespace sluice {
namespace {

constexpr int unknown_method = -32601;
constexpr int bad_parameters = -32602;

// The one parameter that a method knows, if it is given. Any other is refused, and never ignored.
std::optional<Json> parameter(const Json& request, std::string_view name) {
  for (const Json::Member& it : request.members()) {
    if (it.key != "jsonrpc" && it.key != "id" && it.key != "method" && it.key != "params")
      throw UsageError(
          fmt::format("unknown member \"{}\"; parameters go into \"params\"", printable(it.key, 40)));
  }
  const Json& params = request["params"];
  if (!params.is_null() && !params.is_object() && !(params.is_array() && params.items().empty()))
    throw UsageError("\"params\" must be an object");
  for (const Json::Member& it : params.members()) {
    if (it.key != name || name.empty())
      throw UsageError(fmt::format("unknown parameter \"{}\"", printable(it.key, 40)));
  }
  return params.members().empty() ? std::nullopt : std::optional(params[name]);
}

std::optional<std::size_t> named_gpu(const Json& request, const Snapshot& now) {
  const std::optional<Json> index = parameter(request, "gpu");
  if (!index) return std::nullopt;
  for (const GroupSnapshot& group : now.groups) {
    for (const GpuStatus& gpu : group.gpus) {
      if (index->unsigned_integer() == gpu.index) return gpu.index;
    }
  }
  throw UsageError("\"gpu\" must be the index of a GPU that mines");
}

std::string named_pool(const Json& request, const Snapshot& now) {
  const Json pool = parameter(request, "pool").value_or(Json());
  std::vector<std::string> pools;
  for (const GroupSnapshot& group : now.groups)
    pools.insert(pools.end(), group.pools.begin(), group.pools.end());
  const auto found = std::ranges::find(pools, pool.string().value_or(""));
  if (found == pools.end()) throw UsageError("\"pool\" must be one of the configured pools: " + join(pools));
  return *found;
}

}  // namespace

RpcCall parse_rpc_call(const Json& request, const Snapshot& now) {
  RpcCall call{.reply = Json::object({{"jsonrpc", "2.0"}, {"id", request["id"]}})};
  const auto refuse = [&](int code, std::string_view message) {
    call.reply.add("error", Json::object({{"code", code}, {"message", message}}));
    return call;
  };
  const std::string_view method = request["method"].string().value_or("");
  try {
    if (method == "pause" || method == "resume") {
      call.action = [paused = method == "pause", gpu = named_gpu(request, now)](Miner& it) {
        it.set_paused(paused, gpu);
      };
    } else if (method == "switch_pool") {
      call.action = [pool = named_pool(request, now)](Miner& it) { it.prefer_pool(pool); };
    } else if (method == "stop") {
      parameter(request, "");
      call.action = [](Miner& it) { it.finish(ExitStatus::done, "on request"); };
      call.stops = true;
    } else {
      return refuse(unknown_method, "Method not found");
    }
  } catch (const UsageError& error) {
    return refuse(bad_parameters, error.what());
  }
  call.reply.add("result", Json::object({{"status", "OK"}}));
  return call;
}

}  // namespace sluice
