#include "config/import/translation.h"

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <cstdint>
#include "base/text.h"
#include "config/formats.h"
#include "config/lists.h"
#include "config/spelling.h"

namespace sluice::config {
namespace {

// A setting that is off asks for nothing, so nothing is lost with it.
bool is_off(const Json& value) {
  if (value.is_object() && value.find("enabled")) return truth_of(*value.find("enabled")) == false;
  return value.items().empty() && value.members().empty() &&
         (value.scalar().empty() || truth_of(value) == false);
}

bool is_same_gpu(const Json& one, const Json& other) {
  return std::ranges::all_of(std::array{"index", "platform", "algo"},
                             [&](const char* key) { return one[key].scalar() == other[key].scalar(); });
}

}  // namespace

Json Translation::result() const {
  Json whole = file;
  if (!gpus.empty()) whole.set("gpus", Json::array(gpus));
  return whole;
}

void Translation::add_gpu(Json entry) {
  if (gpus.size() == most_entries) refuse(entry, fmt::format("more than {} entries for GPUs", most_entries));
  const auto twin = std::ranges::find_if(gpus, [&](const Json& it) { return is_same_gpu(it, entry); });
  if (twin == gpus.end()) return gpus.push_back(std::move(entry));
  const std::uint64_t threads = whole_of((*twin)["threads"]).value_or(1);
  if (twin->find("intensity")) tune(*twin, "threads", entry.with_text(std::to_string(threads + 1)));
}

void Translation::tune(Json& entry, std::string_view key, const Json& value) const {
  remarks.has_tuning = true;
  if (!drops_tuning) entry.set(key, value);
}

Source::Source(const Json& object, Remarks& remarks, std::string prefix)
    : object_(object), remarks_(remarks), prefix_(std::move(prefix)) {
  check_object(object);
}

void Source::finish() {
  for (const auto& [key, value] : object_.members()) {
    if (taken_.contains(key)) continue;
    for (const std::string& known : taken_) {
      if (is_near_miss(key, known)) refuse(value, "unknown key; did you mean " + in_quotes(known) + "?");
    }
    if (!is_off(value)) remarks_.idle.push_back(prefix_ + printable(key, 80));
  }
}

void Source::finish(const std::vector<std::string>& keys, Json& to) {
  for (const std::string& key : keys) {
    if (!taken_.contains(key) && take(key) && key != "gpus") to.set(key, *take(key));
  }
  finish();
}

const Json* Source::take(std::string_view key) {
  taken_.emplace(key);
  const Json* const value = object_.find(key);
  const bool is_secret = key == "pass" || key == "pool_password" || key == "access-token";
  return value && value->string() == "" && !is_secret ? nullptr : value;
}

bool Source::is_on(std::string_view key) {
  return take(key) && Switch::read(*take(key));
}

const std::vector<Json>& Source::take_list(std::string_view key) {
  static const std::vector<Json> none;
  const Json* const list = take(key);
  if (list && !list->is_array()) expected(*list, "a list in [ ]");
  return list ? list->items() : none;
}

void Source::copy(std::initializer_list<std::string_view> keys, Json& to) {
  for (const std::string_view key : keys) {
    const auto names = split(key, '>');
    if (const Json* value = take(names.front())) to.set(names.back(), *value);
  }
}

bool has_any(const Json& object, std::initializer_list<std::string_view> keys) {
  return std::ranges::any_of(keys, [&](std::string_view key) {
    return std::ranges::count(object.members(), key, &Json::Member::key) > 0;
  });
}

Json gpu_entry(const Json& index, const Json& platform) {
  Json entry = Json::object().from(index.origin());
  return entry.set("index", index).set("platform", platform);
}

std::vector<Json> comma_list(const Json& value) {
  const std::string text = Text::read(value);
  std::vector<Json> items;
  for (const std::string_view item : split(text, ',')) items.push_back(value.with_text(trim(item)));
  return items;
}

Json within_platforms(const Json& devices) {
  Json places = Json::array().from(devices.origin());
  for (const DeviceRef& device : DeviceList::read(devices))
    places.push(devices.with_text("*/" + to_text(device)));
  return places.items().empty() ? Json() : places;
}

std::optional<Json> translate(const Json& file, Remarks& remarks, bool drops_tuning) {
  // T-Rex's and BzMiner's files share some keys with cgminer's and XMRig's.
  if (has_any(file, {"api-bind-http", "api-bind-telnet", "gpu-report-interval", "temperature-limit",
                     "pool_configs"})) {
    refuse(file,
           "sluice does not read this miner's config files. Its own form is: "
           R"({"coin": "COIN", "pools": [{"url": "HOST:PORT", "user": "WALLET"}]})");
  }
  struct Format {
    std::string_view miner;
    bool (*matches)(const Json&);
    void (*translate)(const Json&, Translation&);
  };
  for (const Format& format : {Format{"xmr-stak", is_xmr_stak, translate_xmr_stak},
                               Format{"XMRig or one of its forks", is_xmrig, translate_xmrig},
                               Format{"cgminer", is_cgminer, translate_cgminer}}) {
    if (!format.matches(file)) continue;
    remarks.notices.push_back(fmt::format("{} is read as a file of {}", file.origin(), format.miner));
    Translation to{remarks, drops_tuning};
    format.translate(file, to);
    return to.result();
  }
  return std::nullopt;
}

}  // namespace sluice::config
