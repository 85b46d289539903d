// Settings from SLUICE_ variables.
#include <regex>
#include <set>

#include "config/file.h"
#include "config/fixture.h"
#include "config/tables.h"

namespace sluice {
namespace {

class Variables : public ConfigTest {
 protected:
  static void set(const char* name, const char* value) { test::set_variable(name, value); }

  // "host wallet coin" for each pool.
  static std::string logins(std::string_view line) {
    std::vector<std::string> all;
    for (const PoolSettings& pool : pools(line))
      all.push_back(
          fmt::format("{} {} {}", pool.address.host, pool.user, pool.coin ? pool.coin->ticker : "-"));
    return join(all);
  }
};

TEST_F(Variables, EachSettingsVariableDoesWhatItsFlagDoes) {
  write(R"({"pools": [{"url": "a.example", "user": "A"}]})");
  const auto outcome = [](const std::vector<std::string>& arguments) -> std::string {
    try {
      return config::to_json(read_invocation(arguments).config);
    } catch (const UsageError&) {
      return "refused";
    }
  };
  const std::string unchanged = outcome({});
  int changes = 0;
  for (const config::FlagInfo& info : config::all_flags()) {
    const std::string flag(info.flag.long_name());
    if (!info.is_setting || !info.flag.suits(Command::mine) || flag == "--http-access-token") continue;
    const bool is_switch = info.flag.argument.empty();
    const std::string by_flag = outcome({is_switch ? flag : flag + "=50"});
    set(info.variable().c_str(), is_switch ? "true" : "50");
    EXPECT_EQ(outcome({}), by_flag) << flag;
    set(info.variable().c_str(), nullptr);
    changes += by_flag != unchanged && by_flag != "refused" ? 1 : 0;
  }
  EXPECT_GT(changes, 50);
}

TEST_F(Variables, AFlagWinsOverAVariableAndAVariableOverAFile) {
  write(R"({"retries": 2, "timeout": 3, "verbose": true, "colors": false, "coin": "ETC",
            "pools": [{"url": "a.example", "user": "A"}], "gpus": [{"index": 1, "fan": 40}]})");
  set("SLUICE_RETRIES", "7");
  set("SLUICE_VERBOSE", "0");
  set("SLUICE_NO_COLOR", "False");
  set("SLUICE_COIN", "RVN");
  set("SLUICE_USER", "V\n");
  set("SLUICE_FAN", "50,60");
  const Config config = run("").config;
  EXPECT_EQ(config.network.retries, 7U);
  EXPECT_EQ(config.network.timeout, Seconds(3));
  EXPECT_EQ(config.log, LogSettings{});
  EXPECT_EQ(config.devices.for_gpu({1}, *v1).fan, 60U);
  EXPECT_EQ(logins(""), "a.example V RVN");
  EXPECT_NE(join(run("").overridden).find("retries (by $SLUICE_RETRIES)"), std::string::npos);
  expect_said("", "settings from $SLUICE_USER, $SLUICE_COIN");

  EXPECT_EQ(run("-r 9").config.network.retries, 9U);
  EXPECT_EQ(run("--fan 70").config.devices.for_gpu({1}, *v1).fan, 70U);
  EXPECT_EQ(logins("-O F:secret --coin ERG"), "a.example F ERG");
  EXPECT_EQ(logins("-a sha256d"), "a.example V -");
}

TEST_F(Variables, AnotherMinersFlagWinsToo) {
  set("SLUICE_POWER_LIMIT", "300");
  const DeviceSettings devices = run("--as rigel -a kawpow -o a.example:1 -u A --pl 100").config.devices;
  EXPECT_EQ(devices.for_gpu({.platform_names = "NVIDIA", .nvidia_index = 0}, *v1).power_limit,
            PowerLimit{100});
}

TEST_F(Variables, PoolVariablesApplyToEveryPool) {
  write(R"({"pools": [{"url": "file.example", "user": "A"}]})");
  set("SLUICE_URL", "stratum+ssl://a.example:1, b.example:2");
  expect_refusal("", "the pool a.example:1 of $SLUICE_URL has no wallet: set SLUICE_USER");
  EXPECT_EQ(logins("-u F"), "a.example F -, b.example F -");
  set("SLUICE_USER", "V");
  set("SLUICE_COIN", "RVN");
  set("SLUICE_WORKER", "rig7");
  set("SLUICE_NO_TLS_VERIFY", "false");
  EXPECT_EQ(logins(""), "a.example V RVN, b.example V RVN");
  EXPECT_EQ(pools("")[1].worker_id, "rig7");
  EXPECT_TRUE(pools("")[0].tls.is_on());
  EXPECT_FALSE(pools("")[1].tls.is_on());
  EXPECT_EQ(logins("-o c.example -o d.example"), "c.example V RVN, d.example V RVN");
  EXPECT_EQ(logins("-o c.example -u F -o d.example"), "c.example F RVN, d.example F RVN");
  EXPECT_EQ(logins("-o c.example -u F -o d.example -u G --coin ETC"), "c.example F RVN, d.example G ETC");
}

TEST_F(Variables, OneWalletIsRefusedForDifferentCoins) {
  write(R"({"pools": [{"url": "a.example", "user": "A", "coin": "RVN"},
                      {"url": "b.example", "user": "B", "coin": "QUAI"}]})");
  set("SLUICE_USER", "V");
  expect_refusal("", "$SLUICE_USER: one wallet cannot serve pools that mine different coins");
  expect_refusal("-o a.example -a kawpow -o b.example -a etchash", "$SLUICE_USER: one wallet");
  expect_refusal("-o a.example --coin XEL -o b.example --dual", "$SLUICE_USER: one wallet");
  EXPECT_EQ(run("bench").command, Command::bench);
}

TEST_F(Variables, ABadValueNamesItsVariable) {
  for (const auto& [name, value] : {std::pair{"SLUICE_HTTP_PORT", "tcp://service.example:80"},
                                    {"SLUICE_VERBOSE", "maybe"},
                                    {"SLUICE_COIN", "\"RVN\""},
                                    {"SLUICE_URL", "a.example,"},
                                    {"SLUICE_POWER_LIMIT", "150,much"},
                                    {"SLUICE_LOG_FORMAT", "xml"},
                                    {"SLUICE_PROXY", " "}}) {
    set(name, value);
    expect_refusal("-u A", std::string("$") + name);
    EXPECT_EQ(run("status").command, Command::status);
    EXPECT_EQ(run("--help").command, Command::print_text);
    set(name, nullptr);
  }
  set("SLUICE_POWER_LIMT", "150");
  expect_said("bench", "$SLUICE_POWER_LIMT is not a setting; did you mean $SLUICE_POWER_LIMIT?");
}

TEST_F(Variables, ACommandTakesOnlyThoseOfItsOwnFlags) {
  set("SLUICE_URL", "a.example");
  set("SLUICE_HTTP_PORT", "4444");
  set("SLUICE_DRY_RUN", "true");
  set("SLUICE_SECONDS", "1");
  const Invocation bench = run("bench");
  EXPECT_EQ(bench.config, Config{});
  EXPECT_FALSE(bench.dry_run || bench.seconds);
  EXPECT_TRUE(run("demo").config.http.enabled);
  set("SLUICE_HTTP_ENABLED", "false");
  EXPECT_FALSE(run("demo").config.http.enabled);
  EXPECT_TRUE(run("demo --http-port 1").config.http.enabled);
  set("SLUICE_DIALECT", "eth-proxy");
  EXPECT_EQ(run("demo").dialect, "eth-proxy");
  set("SLUICE_FAN", "50");
  EXPECT_EQ(run("setup").config, Config{});
}

TEST_F(Variables, NoneThatAScriptOrAnEventUsesIsTakenForASetting) {
  std::set<std::string> others{"SLUICE_EVENT", "SLUICE_TEXT", "SLUICE_SYSROOT", "SLUICE_GPU_STATE_DIR"};
  const std::regex use(R"re((?:environ(?:\.get\(|\[)"|\$\{?)(SLUICE_[A-Z_]+))re");
  for (const char* folder : {"scripts", "tests/e2e", "packaging/hiveos", "packaging/mmpos"}) {
    for (const auto& entry : std::filesystem::directory_iterator(test::source_folder() / folder)) {
      const std::string text = entry.is_regular_file() ? read_file(entry.path()).value() : "";
      for (const std::string_view line : split(text, '\n')) {
        std::cmatch found;
        if (line.find("SLUICE_") != std::string_view::npos &&
            std::regex_search(line.data(), line.data() + line.size(), found, use))
          others.insert(found[1]);
      }
    }
  }
  EXPECT_TRUE(others.contains("SLUICE_BUILD"));
  for (const std::string& name : others) set(name.c_str(), "1");
  EXPECT_EQ(said("-o a.example -u A").find("SLUICE_"), std::string::npos) << said("-o a.example -u A");
  for (const config::FlagInfo& info : config::all_flags())
    EXPECT_FALSE(info.is_setting && info.variable().starts_with("SLUICE_EVENT")) << info.variable();
}

}  // namespace
}  // namespace sluice
