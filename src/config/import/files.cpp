#include "config/import/files.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "config/formats.h"
#include "config/import/import.h"
#include "config/lists.h"
#include "config/refusal.h"

namespace sluice::config {
namespace {

// A setting that is off asks for nothing, so nothing is lost with it.
bool is_off(const Json& value) {
  if (value.is_object() && value.find("enabled")) return truth_of(*value.find("enabled")) == false;
  return value.items().empty() && value.members().empty() &&
         (value.scalar().empty() || truth_of(value) == false);
}

auto find_same_gpu(std::vector<Json>& entries, const Json& entry) {
  return std::ranges::find_if(entries, [&](const Json& other) {
    const auto agree = [&](const char* key) { return entry[key].scalar() == other[key].scalar(); };
    return agree("index") && agree("platform") && agree("vendor") &&
           (agree("algo") ||
            find_algorithm(entry["algo"].scalar()) == find_algorithm(other["algo"].scalar()));
  });
}

// Other miners split their GPUs over several files, so the lists add up, and the later file wins.
void add_earlier_gpus(const std::vector<Json>& earlier, std::vector<Json>& entries) {
  for (const Json& old : earlier) {
    if (entries.size() > most_entries) return;  // Such a list is refused anyway.
    const auto same = find_same_gpu(entries, old);
    if (same == entries.end()) {
      entries.push_back(old);
      continue;
    }
    for (const auto& [key, value] : old.members()) {
      if (!same->find(key)) same->set(key, value);
    }
  }
}

struct FileFormat {
  std::string_view miner;
  bool (*matches)(const Json&);
  void (*read)(const Json&, ImportedSettings&);
};

constexpr std::array file_formats{FileFormat{"xmr-stak", is_xmr_stak, import_xmr_stak},
                                  FileFormat{"XMRig or one of its forks", is_xmrig, import_xmrig},
                                  FileFormat{"cgminer", is_cgminer, import_cgminer}};

}  // namespace

void ImportedSettings::add_gpu(Json entry) {
  if (gpus.size() == most_entries) refuse(entry, fmt::format("more than {} entries for GPUs", most_entries));
  const auto twin = find_same_gpu(gpus, entry);
  if (twin == gpus.end()) return gpus.push_back(std::move(entry));
  const std::uint64_t threads = whole_of((*twin)["threads"]).value_or(1);
  if (twin->find("intensity")) twin->set("threads", entry.with_text(std::to_string(threads + 1)));
}

std::vector<Json> ImportedSettings::finish_gpus() {
  for (Json& entry : gpus) {
    for (const char* key :
         {"intensity", "worksize", "strided_index", "mem_chunk", "threads", "vectors", "kernel"}) {
      remarks.has_tuning |= entry.find(key) != nullptr;
      if (drops_tuning) entry.set(key, {});
    }
  }
  return gpus;
}

ImportedObject::ImportedObject(const Json& object, Remarks& remarks, std::string prefix)
    : object_(object), remarks_(remarks), prefix_(std::move(prefix)) {
  check_object(object);
}

void ImportedObject::finish() {
  for (const auto& [key, value] : object_.members()) {
    if (taken_.contains(key)) continue;
    for (const std::string& known : taken_) {
      if (is_near_miss(key, known)) refuse(value, "unknown key; did you mean " + in_quotes(known) + "?");
    }
    if (!is_off(value)) remarks_.idle.push_back(prefix_ + printable(key, 80));
  }
}

void ImportedObject::finish(const std::vector<std::string>& keys, Json& to) {
  for (const std::string& key : keys) {
    if (!taken_.contains(key) && take(key) && key != "gpus") to.set(key, *take(key));
  }
  finish();
}

const Json* ImportedObject::take(std::string_view key) {
  taken_.emplace(key);
  const Json* const value = object_.find(key);
  const bool is_secret = is_one_of(key, "pass pool_password access-token");
  return value && value->string() == "" && !is_secret ? nullptr : value;
}

bool ImportedObject::is_on(std::string_view key) {
  return take(key) && Switch::read(*take(key));
}

const std::vector<Json>& ImportedObject::take_list(std::string_view key) {
  static const std::vector<Json> none;
  const Json* const list = take(key);
  if (list && !list->is_array()) expected(*list, "a list in [ ]");
  return list ? list->items() : none;
}

void ImportedObject::copy(std::initializer_list<std::string_view> keys, Json& to) {
  for (const std::string_view key : keys) {
    const auto names = split(key, '>');
    if (const Json* value = take(names.front())) to.set(names.back(), *value);
  }
}

bool is_one_of(std::string_view word, std::string_view list, char separator) {
  return !word.empty() && std::ranges::count(split(list, separator), word) > 0;
}

bool has_any(const Json& object, std::initializer_list<std::string_view> keys) {
  return std::ranges::any_of(keys, [&](std::string_view key) {
    return std::ranges::count(object.members(), key, &Json::Member::key) > 0;
  });
}

bool any_pool_has(const Json& file, std::initializer_list<std::string_view> keys) {
  return std::ranges::any_of(file["pools"].items(), [&](const Json& pool) { return has_any(pool, keys); });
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

std::vector<Json> within_platform(std::string_view platform, const Json& indexes) {
  std::vector<Json> places;
  for (const DeviceRef& index : DeviceList::read(indexes))
    places.push_back(indexes.with_text(fmt::format("{}/{}", platform, to_text(index))));
  return places;
}

Json replace_value(const Json& value, std::string_view replacements, bool must_be_listed) {
  std::vector<std::string> choices;
  for (const std::string_view pair : split(replacements, ' ')) {
    const auto sides = split(pair, '=');
    if (sides.size() == 2 && lower_case(trim(value.scalar())) == sides[0])
      return sides[1].empty() ? Json() : value.with_text(sides[1]);
    choices.emplace_back(sides[0]);
  }
  if (must_be_listed) expected(value, join(choices, " or "));
  return value;
}

std::vector<Json> import_files(std::vector<Json> files, bool drops_tuning, Remarks& remarks) {
  std::vector<Json> earlier_gpus;
  for (Json& file : files) {
    // T-Rex's and BzMiner's files share some keys with cgminer's and XMRig's.
    if (has_any(file, {"api-bind-http", "api-bind-telnet", "gpu-report-interval", "temperature-limit",
                       "pool_configs"})) {
      refuse(file,
             "sluice does not read this miner's config files. Its own form is: "
             R"({"coin": "COIN", "pools": [{"url": "HOST:PORT", "user": "WALLET"}]})");
    }
    const auto format =
        std::ranges::find_if(file_formats, [&](const FileFormat& it) { return it.matches(file); });
    if (format != file_formats.end()) {
      remarks.notices.push_back(
          fmt::format("{} is read as a config file of {}", file.origin(), format->miner));
      ImportedSettings to{remarks, drops_tuning};
      format->read(file, to);
      // The user may have added sluice's own list.
      std::vector<Json> gpus = ImportedObject(file, remarks).take_list("gpus");
      add_earlier_gpus(to.finish_gpus(), gpus);
      add_earlier_gpus(earlier_gpus, gpus);
      file = to.file.set("gpus", Json::array(gpus).from(file.origin() + ": gpus"));
    }
    if (file.find("gpus")) earlier_gpus = file["gpus"].items();
  }
  return files;
}

}  // namespace sluice::config
