#include "config/foreign/translation.h"

#include <fmt/format.h>
#include <algorithm>
#include <cstdint>
#include "base/text.h"
#include "config/formats.h"

namespace sluice::config {
namespace {

// A setting that is off asks for nothing, so nothing is lost with it.
bool is_off(const Value& value) {
  if (value.kind == Value::Kind::object && value.find("enabled"))
    return truth_of(*value.find("enabled")) == false;
  return value.items.empty() && (value.text.empty() || truth_of(value) == false);
}

std::string identity_of(const Value& entry) {
  std::string identity;
  for (const char* key : {"index", "platform", "algo"})
    identity += (entry.find(key) ? entry.find(key)->text : "") + '\n';
  return identity;
}

}  // namespace

void Translation::add_gpu(Value entry) {
  constexpr std::size_t most_entries = 2048;
  if (!file.find("gpus")) file.set("gpus", Value::list());
  std::vector<Value>& entries = std::ranges::find(file.items, "gpus", &Value::key)->items;
  if (entries.size() == most_entries)
    entry.refuse(fmt::format("more than {} entries for GPUs", most_entries));
  const auto twin = std::ranges::find(entries, identity_of(entry), identity_of);
  if (twin == entries.end()) return entries.push_back(std::move(entry));
  const std::uint64_t threads = twin->find("threads") ? whole_of(*twin->find("threads")).value_or(1) : 1;
  if (twin->find("intensity")) tune(*twin, "threads", entry.with_text(std::to_string(threads + 1)));
}

void Translation::tune(Value& entry, std::string_view key, const Value& value) const {
  remarks.has_tuning = true;
  if (!drops_tuning) entry.set(key, value);
}

Source::Source(const Value& object, Remarks& remarks, std::string prefix)
    : object_(object), remarks_(remarks), prefix_(std::move(prefix)) {
  if (object.kind != Value::Kind::object) object.expected("an object in { }");
}

Source::~Source() {
  for (const Value& member : object_.items) {
    if (!taken_.contains(member.key) && !is_off(member)) remarks_.idle.push_back(prefix_ + member.key);
  }
}

const Value* Source::take(std::string_view key) {
  taken_.emplace(key);
  const Value* const value = object_.find(key);
  return value && value->kind == Value::Kind::text && value->text.empty() ? nullptr : value;
}

bool Source::is_on(std::string_view key) {
  return take(key) && Switch::read(*take(key));
}

const std::vector<Value>& Source::take_list(std::string_view key) {
  static const std::vector<Value> none;
  const Value* const list = take(key);
  if (list && list->kind != Value::Kind::list) list->expected("a list in [ ]");
  return list ? list->items : none;
}

void Source::copy(std::initializer_list<std::string_view> keys, Value& to) {
  for (const std::string_view key : keys) {
    const auto names = split(key, '>');
    if (const Value* value = take(names.front())) to.set(names.back(), *value);
  }
}

bool has_any(const Value& object, std::initializer_list<std::string_view> keys) {
  return std::ranges::any_of(
      keys, [&](std::string_view key) { return std::ranges::count(object.items, key, &Value::key) > 0; });
}

Value gpu_entry(const Value& index, const Value& platform) {
  Value entry{.kind = Value::Kind::object, .origin = index.origin};
  return entry.set("index", index).set("platform", platform);
}

std::vector<Value> comma_list(const Value& value) {
  const std::string text = Text::read(value);
  std::vector<Value> items;
  for (const std::string_view item : split(text, ',')) items.push_back(value.with_text(trim(item)));
  return items;
}

Value within_platforms(const Value& devices) {
  Value places{.kind = Value::Kind::list, .origin = devices.origin};
  for (const DeviceRef& device : DeviceList::read(devices))
    places.items.push_back(devices.with_text("*/" + to_text(device)));
  return places.items.empty() ? Value() : places;
}

std::optional<Value> translate(const Value& file, Remarks& remarks, bool drops_tuning) {
  struct Format {
    std::string_view miner;
    bool (*matches)(const Value&);
    void (*translate)(const Value&, Translation&);
  };
  if (has_any(file, {"gpus"})) return std::nullopt;
  for (const Format& format : {Format{"xmr-stak", is_xmr_stak, translate_xmr_stak},
                               Format{"XMRig or one of its forks", is_xmrig, translate_xmrig},
                               Format{"cgminer", is_cgminer, translate_cgminer}}) {
    if (!format.matches(file)) continue;
    remarks.notices.push_back(fmt::format("{} is read as a file of {}", file.origin, format.miner));
    Translation to{remarks, drops_tuning};
    format.translate(file, to);
    return to.file;
  }
  return std::nullopt;
}

}  // namespace sluice::config
