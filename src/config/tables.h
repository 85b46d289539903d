#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "config/command_line.h"
#include "config/formats.h"
#include "config/invocation.h"
#include "config/refusal.h"

// Every setting is a row in one of the tables at the end of this file. A row gives a key, a flag and a field,
// and reading, printing and the help all follow from it.
namespace sluice::config {

// False for the commands that only talk to running miners.
inline bool has_settings(Command command) {
  return command != Command::status && command != Command::stop;
}

struct Flag {
  std::string_view names;         // "-u,--user". Empty: the setting has no flag.
  std::string_view argument;      // "WALLET". Empty: the flag takes none. "[N]": a number, or none.
  std::string_view help;          // Empty: the help leaves it out.
  std::vector<Command> commands;  // The commands that take it. Empty: all that have settings.
  bool turns_off = false;         // Without an argument, it means false rather than true.

  std::string_view long_name() const { return names.substr(names.find("--")); }
  // Whether the word after the flag is its value.
  bool takes(std::string_view next) const {
    return argument.starts_with('[') ? next.find_first_of("0123456789") == 0 : !argument.empty();
  }
  bool suits(Command command) const {
    return commands.empty() ? has_settings(command) : std::ranges::count(commands, command) > 0;
  }
};

// Where a setting lives in its owner, and in which format.
template <class Owner>
struct Field {
  std::function<void(Owner&, const Json&)> read;
  std::function<Json(const Owner&)> write;  // Empty: it is never printed.
  std::string range;
};

template <class Owner>
struct Setting {
  std::string_view key;  // In a file. Empty: it has only a flag.
  Field<Owner> field;
  Flag flag;
  std::string_view heading;  // A row that has only this starts a section of the help.
};

template <class Owner>
using Table = std::vector<Setting<Owner>>;

template <class Format, class T>
Json write_as(const Format& format, const T& content) {
  return format.write(content);
}

template <class Format, class T>
Json write_as(const Format& format, const std::optional<T>& content) {
  return content ? format.write(*content) : Json();
}

// The field that a chain of members leads to: field(format, &A::b, &B::c) is a.b.c.
template <class Format, class Owner, class Member, class... Inner>
Field<Owner> field(const Format& format, Member Owner::*member, Inner... inner) {
  const auto of = [=](auto& owner) -> auto& { return ((owner.*member).*....*inner); };
  Field<Owner> made{.read =
                        [=](Owner& owner, const Json& value) {
                          using Content = std::remove_reference_t<decltype(of(owner))>;
                          of(owner) = static_cast<Content>(format.read(value));
                        },
                    .write = [=](const Owner& owner) { return write_as(format, of(owner)); }};
  if constexpr (requires { format.range(); }) made.range = format.range();
  return made;
}

template <class Owner>
std::vector<std::string> keys_of(const Table<Owner>& table) {
  std::vector<std::string> keys;
  for (const auto& setting : table) {
    if (!setting.key.empty()) keys.emplace_back(setting.key);
  }
  return keys;
}

// A key that is missing or null leaves its field as it was.
template <class Owner>
void read_object(const Table<Owner>& table, const Json& object, Owner& owner) {
  check_keys(object, keys_of(table));
  for (const auto& setting : table) {
    if (const Json* value = object.find(setting.key)) setting.field.read(owner, *value);
  }
}

template <class Owner>
Json write_object(const Table<Owner>& table, const Owner& owner) {
  Json object = Json::object();
  for (const auto& setting : table) {
    if (setting.key.empty() || !setting.field.write) continue;
    object.add(setting.key, setting.field.write(owner));
  }
  return object;
}

// The row of a flag from the command line, or null if the flag is another table's.
template <class Owner>
const Setting<Owner>* row_of(const Table<Owner>& table, const GivenFlag& flag) {
  for (const auto& setting : table) {
    if (!setting.flag.names.empty() && setting.flag.long_name() == flag.key) return &setting;
  }
  return nullptr;
}

// The key in a file that a flag overrides, or nothing if the flag is another table's.
template <class Owner>
std::string_view key_of(const Table<Owner>& table, const GivenFlag& flag) {
  const Setting<Owner>* row = row_of(table, flag);
  while (row && row->key.empty()) --row;  // A flag without a key is another flag for the row above it.
  return row ? row->key : "";
}

// Applies those of the flags that are in the table.
template <class Owner>
void read_flags(const Table<Owner>& table, const std::vector<GivenFlag>& flags, Owner& owner) {
  for (const GivenFlag& flag : flags) {
    if (const auto* row = row_of(table, flag); row && row->field.read) row->field.read(owner, flag.value);
  }
}

// A pool as a user describes it: perhaps switched off, or not yet filled in.
struct PoolEntry {
  PoolSettings settings;
  Url url;  // Its scheme wins over the "tls": false and the like that files tend to carry.
  std::optional<Json> variant;  // Of the algorithm's series, as in xmrig-amd.
  bool asks_for_trust = false;  // "tls-verify" is given, which implies TLS.
  std::string origin;           // "config.json: pools[0]". Empty: the command line.
};

// The settings so far, while files and flags are being read.
struct Draft {
  Config config;  // Without its pools.
  std::vector<PoolEntry> pools;
  std::optional<std::string> user_agent;
  bool has_prices_flag = false;
};

const Table<Draft>& general_table();  // The top level of a file.
const Table<Draft>& http_table();
const Table<PoolEntry>& pool_table();      // An entry of "pools".
const Table<GpuEntry>& gpu_table();        // An entry of "gpus".
const Table<Invocation>& one_run_table();  // Flags that a file cannot hold.

// The parts of the help that even a command with a short help shows.
inline constexpr std::string_view choice_heading = "What to mine, and on which GPUs";
inline constexpr std::string_view profit_heading = "Prices and profit switching";
inline constexpr std::string_view this_run_heading = "This command";

struct FlagInfo {
  Flag flag;
  std::string range;
  std::string_view heading;  // Of its section in the help.
  bool is_setting = true;    // False for a flag for one run, which has no variable.

  std::string variable() const;  // "SLUICE_POWER_LIMIT"
};

// The flags of all tables, in the order of the help.
std::vector<FlagInfo> all_flags();

}  // namespace sluice::config
