#include <iostream>
#include <random>
#include <sstream>

#include "config/file.h"
#include "config/fixture.h"
#include "config/merge.h"
#include "config/tables.h"

namespace sluice {
namespace {

TEST_F(ConfigTest, PoolFlagsBelongToTheUrlBeforeThem) {
  const auto list = pools(
      "-u A -p secret -o a.example:1 --nicehash --url=b.example:2 -O B:p:q -k --rig-id r --worker-id w");
  const std::vector<PoolSettings> expected{
      {.address = {"a.example", 1}, .user = "A", .password = "secret", .nicehash = true},
      {.address = {"b.example", 2}, .user = "B", .password = "p:q", .rig_id = "r", .worker_id = "w"}};
  EXPECT_EQ(list, expected);
  expect_refusal("-o a.example -o b.example -u B", "a.example:3333 has no wallet");
}

TEST_F(ConfigTest, OnlyALeadingAlgorithmIsForEveryPool) {
  auto list = pools("-a LYRA2-web -o a.example -u A -o b.example -u B -a lyra2v2-webchain -o c.example -u C");
  EXPECT_EQ((std::vector{list[0].algorithm, list[1].algorithm, list[2].algorithm}),
            (std::vector{v1, v2, v1}));
  list = pools("-o a.example -u A -a lyra2-webchain -o b.example -u B");
  EXPECT_EQ((std::vector{list[0].algorithm, list[1].algorithm}), (std::vector{v1, v1}));
}

TEST_F(ConfigTest, ReadsTheFormsOfAUrl) {
  for (const auto& [url, address] : std::vector<std::pair<std::string, Endpoint>>{
           {"pool.example", {"pool.example", 3333}},
           {"Stratum+TCP://pool.example:65535/", {"pool.example", 65535}},
           {"127.0.0.1:1", {"127.0.0.1", 1}},
           {"[::1]:4444", {"::1", 4444}},
           {"[::1]", {"::1", 3333}}}) {
    EXPECT_EQ(pools("-u A -o " + url)[0].address, address) << url;
  }
  for (const std::string url :
       {"a.example:0", "a.example:65536", "a.example:", "a.example:x", ":1", "::1", "[x]:1", "3333",
        "a.example:1/path", "a.example;1", "u:p@a.example", "ftp://a.example", "-p"}) {
    expect_refusal("-u A -o " + url, "--url: ");
  }
}

TEST_F(ConfigTest, ANodeIsNamedByFlagKeyOrScheme) {
  const std::vector<PoolSettings> node{{.address = {"a.example", 1}, .daemon = true}};
  EXPECT_EQ(pools("-o a.example:1 --daemon"), node);
  EXPECT_EQ(pools("-o Daemon+HTTP://a.example:1/"), node);
  for (const std::string members : {R"("url": "a.example:1", "daemon": true)",
                                    R"("url": "daemon+http://a.example:1", "daemon": false)"}) {
    write(R"({"pools": [{)" + members + "}]}");
    EXPECT_EQ(pools(""), node) << members;
  }

  const Config config = run("-o daemon+http://a.example:1 --daemon-poll-interval 70 --daemon-job-timeout "
                            "2500 -o b.example -u B")
                            .config;
  EXPECT_EQ(config.network.pools[0].daemon_poll_interval, Seconds(0.07));
  EXPECT_EQ(config.network.pools[0].daemon_job_timeout, Seconds(2.5));
  EXPECT_FALSE(config.network.pools[1].daemon);
  write(config::to_json(config));
  EXPECT_EQ(run("").config, config);
  expect_refusal("--daemon-poll-interval 0", "--daemon-poll-interval: expected");
  EXPECT_EQ(pools("-o http://a.example:1"), node);

  const Config secure = run("-o https://me:p%40s%25@a.example").config;
  EXPECT_EQ(secure.network.pools[0].node_login, "me:p@s%");
  EXPECT_EQ(secure.network.pools[0].address.port, 443);
  EXPECT_TRUE(secure.network.pools[0].tls.needs_trust() && secure.network.pools[0].tls.is_on());
  write(config::to_json(secure));
  EXPECT_EQ(run("").config, secure);
}

TEST_F(ConfigTest, NeverFallsBackToPlainText) {
  write(R"({"pools": [{"url": "stratum+ssl://a.example", "user": "A", "tls": false}]})");
  EXPECT_TRUE(pools("").at(0).tls.enabled);
  EXPECT_TRUE(pools("-o a.example -u A --tls-fingerprint " + std::string(64, 'a')).at(0).tls.enabled);
  expect_refusal("-o a.example -u A --tls-fingerprint ab", "64 hex digits");
  expect_refusal("-o a.example -u A -x http://b.example:80", "SOCKS5");
  expect_refusal("-o a.example -u A --daemon -x 9050", "without a proxy");
}

TEST_F(ConfigTest, TakesFlagsOnEitherSideOfTheCommand) {
  const Invocation bench =
      run("--intensity 64 --json bench --seconds=0.5 --no-color --opencl-no-cache -a lyra2-web");
  EXPECT_EQ(bench.command, Command::bench);
  EXPECT_TRUE(bench.json);
  EXPECT_EQ(bench.seconds, Seconds(0.5));
  EXPECT_EQ(bench.config, (Config{.algorithm = v1,
                                  .devices = {.cache = false, .flags = {.intensity = 64}},
                                  .log = {.colours = false}}));
  EXPECT_EQ(pools("-o a.example -u demo -p [a,b]")[0].password, "[a,b]");
}

TEST_F(ConfigTest, NamesTheFlagThatIsWrong) {
  for (const std::string flag : {"--intensity -1",    "--intensity 0",
                                 "--intensity abc",   "--intensity 1099511627776",
                                 "--intensity 1.5",   "--worksize 1025",
                                 "--strided-index 3", "--mem-chunk 19",
                                 "--vectors 3",       "--threads 9",
                                 "--retries 0",       "--retry-pause nan",
                                 "--retry-pause 1,5", "--timeout 0",
                                 "--shares 0",        "--devices 0,,1",
                                 "--devices 2-1",     "--devices 0-99999999999",
                                 "--devices -1",      "--devices 03:00",
                                 "--algo rx/0",       "--kernel"}) {
    expect_refusal("demo " + flag, flag.substr(0, flag.find(' ')));
  }
  expect_refusal("demo --devices 0-1023,0-1023,0", "more than 2048 devices");
  expect_refusal("demo --intensty=5", "did you mean --intensity?");
  expect_refusal("demo \u2013coin RVN", "begins with a dash");
  expect_refusal("bnech", "did you mean \"bench\"?");
  expect_refusal("bench demo", "demo and bench are two commands");
  expect_refusal("demo extra", "unexpected argument \"extra\"");
  expect_refusal("demo --seconds 5", "--seconds is a flag of profit and bench and tune, not of demo");
  expect_refusal("-o a.example -u A -k phatk", "use --kernel");
  expect_refusal("-O a.example:443 -u A", "xmr-stak");
}

TEST_F(ConfigTest, ReadsDeviceLists) {
  const std::vector<DeviceRef> expected{std::size_t{4}, std::size_t{0}, std::size_t{1}, "0000:0a:00.0",
                                        "0001:03:00.1"};
  EXPECT_EQ(run("bench --devices 4,0-1,1,0A:00.0,00000001:03:00.1").config.devices.selected, expected);
  write(R"({"devices": [4, "0-1", "0a:00.0", "1:03:00.1"]})");
  EXPECT_EQ(run("bench").config.devices.selected, expected);
  EXPECT_TRUE(run("bench --devices all").config.devices.selected.empty());
}

TEST_F(ConfigTest, ChecksCertificatesUnlessToldNotTo) {
  EXPECT_TRUE(pools("-o ssl://a.example -u A")[0].tls.needs_trust());
  EXPECT_EQ(pools("-o a.example -u A --tls-verify")[0].tls, TlsSettings{.enabled = true});
  EXPECT_FALSE(pools("-o ssl://a.example -u A --no-tls-verify")[0].tls.needs_trust());
  const Config config = run("-o a.example -u A -o ssl://b.example -u A --no-tls-verify").config;
  write(config::to_json(config));
  EXPECT_EQ(run("").config, config);
  EXPECT_FALSE(config.network.pools[0].tls.is_on());
}

TEST_F(ConfigTest, AListGivesEachSelectedGpuItsValue) {
  write(R"({"gpus": [{"index": 4, "algo": "lyra2-web", "power_limit": 99, "fan": 50}]})");
  const std::string flags =
      "bench --devices 4,1,2 --power-limit 150,_,75% --core-offset -200 --fan-target 60,_,_";
  const Config config = run(flags).config;
  write(config::to_json(config));
  for (const DeviceSettings& devices : {config.devices, run("bench").config.devices}) {
    EXPECT_EQ(devices.for_gpu({4}, *v1),
              (GpuSettings{.power_limit = PowerLimit{150}, .core_offset = -200, .fan_target = 60}));
    EXPECT_EQ(devices.for_gpu({1}, *v1), GpuSettings{.core_offset = -200});
    EXPECT_EQ(devices.for_gpu({2}, *v1).power_limit, (PowerLimit{75, true}));
  }
  expect_refusal("bench --devices 0,1 --fan 50,60,70", "--fan: has more values than the devices 0,1");
  expect_refusal("bench --power-limit 0", "--power-limit: expected watts");
  expect_refusal("bench --core-offset 1,-2001", "--core-offset: expected");
}

TEST_F(ConfigTest, ReadsWhenToMineAndWhoIsMining) {
  const Config config =
      run("-o a.example -u A --worker x-{host} --hours 22-7:30,12:00-13:00 --time-limit 90 --when-idle 60 "
          "--on-event ./tell --pool-devices 1,0")
          .config;
  EXPECT_EQ(config.hours.value_or(Hours{}).text(), "22:00-07:30,12:00-13:00");
  EXPECT_EQ(config.time_limit, Seconds(90));
  EXPECT_EQ(config.devices.when_idle, Seconds(60));
  EXPECT_EQ(config.on_event, "./tell");
  EXPECT_EQ(to_text(config.network.pools[0].devices), "1,0");
  EXPECT_EQ(config.network.pools[0].worker_id.value_or("{").find_first_of("{."), std::string::npos);
  write(config::to_json(config));
  EXPECT_EQ(run("").config, config);
  for (const std::string hours : {"22", "7-7", "25-3", "1:5-3", "24:01-3", "10pm-7am"})
    expect_refusal("--hours " + hours, "--hours: expected");
}

TEST_F(ConfigTest, HashChecksItsInputs) {
  const std::string input(2 * v1->min_input, 'A');
  EXPECT_EQ(run("hash 0x" + input + " --cpu -a lyra2-web " + input).inputs,
            std::vector(2, Bytes(v1->min_input, 0xaa)));
  expect_refusal("hash " + input, "needs an algorithm");
  expect_refusal("hash -a lyra2-web " + input + " abc", "input 2: expected an even number of hex digits");
  expect_refusal("hash -a lyra2-web " + std::string(2 * v1->max_input + 2, '0'), "bytes, but got 1025");
}

TEST_F(ConfigTest, HashReadsTheStandardInput) {
  const std::string input(2 * v1->min_input, 'A');
  std::stringstream piped;
  std::streambuf* const original = std::cin.rdbuf(piped.rdbuf());
  const auto pipe_in = [&](const std::string& text) {
    piped.str(text);
    std::cin.clear();
  };
  expect_refusal("hash -a lyra2-web", "at least one input");
  pipe_in(input + "\r\n\n0x" + input);
  EXPECT_EQ(run("hash -a lyra2-web - " + input).inputs, std::vector(3, Bytes(v1->min_input, 0xaa)));
  pipe_in(input + "\nxyz\n");
  expect_refusal("hash -a lyra2-web -", "input 2: expected an even number of hex digits");
  std::cin.rdbuf(original);
}

TEST_F(ConfigTest, HelpSuitsTheCommandAndNeedsNoSoundFile) {
  write("{");
  EXPECT_NE(run("-h").text.find("--rig-id"), std::string::npos);
  EXPECT_EQ(run("bench --help").text.find("--rig-id"), std::string::npos);
  EXPECT_EQ(run("help bench").text, run("bench --help").text);
  EXPECT_TRUE(run("-V").text.starts_with("sluice "));
}

TEST_F(ConfigTest, EachCommandsHelpHasItsOwnFlagsAndAnExampleThatWorks) {
  for (const config::CommandInfo& command : config::commands()) {
    const std::string help = run(std::string(command.name) + " --help").text;
    std::string example(command.example);
    EXPECT_NE(help.find("\nExample: sluice " + example + '\n'), std::string::npos) << help;
    if (example.ends_with("HEX...")) example.replace(example.size() - 6, 6, std::string(152, '0'));
    EXPECT_EQ(run(example).command, command.command);
    EXPECT_EQ(help.find("--seconds") != std::string::npos, command.command == Command::bench ||
                                                               command.command == Command::tune ||
                                                               command.command == Command::profit);
    for (const std::string_view line : split(help, '\n')) EXPECT_LE(line.size(), 100U) << line;
  }
  EXPECT_EQ(run("doctor --help").text.find("--fan"), std::string::npos);
  for (const char* word : {"DAG", "Overclock", "undervolt", "VRAM", "no dev fee", "$SLUICE_PASS"})
    EXPECT_NE(run("--help").text.find(word), std::string::npos) << word;
}

TEST_F(ConfigTest, TheMeasuringCommandsTakeAListOfCoins) {
  write(R"({"coin": "ERG"})");
  EXPECT_EQ(run("tune").named_algorithms, std::vector{find_algorithm("autolykos2")});
  const std::vector listed{find_algorithm("etchash"), find_algorithm("kawpow")};
  for (const char* line :
       {"bench --coin ETC,rvn,QUAI", "tune -a etchash,RVN", "self-test --algo=etchash,kawpow"})
    EXPECT_EQ(run(line).named_algorithms, listed) << line;
  EXPECT_EQ(run("bench --coin XEL+QTC,XEL").named_algorithms.front(), find_pair("xelishashv3+quantus"));
  expect_refusal("bench --coin RVN,DOGE", "--coin: unknown coin \"DOGE\"");
  expect_refusal("bench --coin RVN,", "one comma and no space");
  expect_refusal("bench --coin RVN,ETC -a kawpow", "give no other -a or --coin");
  expect_refusal("bench -a sha256d,kawpow --height 99999999999", "--height");
  expect_refusal("demo --coin RVN,ETC", "only bench, tune, self-test and profit take a list");
}

TEST_F(ConfigTest, FlagsWinOverFilesAndLaterFilesOverEarlier) {
  write(R"({"retries": 2, "timeout": 3, "algo": "lyra2-web", "pools": [
    {"url": "off.example", "tls": true, "enabled": false},
    {"url": "a.example", "user": "A"}, {"url": "b.example", "user": "B", "algo": "lyra2v2-web"}]})");
  write(R"({"retries": 4, "timeout": null})", "more.json");
  const NetworkSettings network = run("-c config.json -c more.json").config.network;
  EXPECT_EQ(network.retries, 4U);
  EXPECT_EQ(network.timeout, Seconds(3));
  ASSERT_EQ(network.pools.size(), 2U);
  EXPECT_EQ(network.pools[0].algorithm, v1);
  EXPECT_EQ(network.pools[1].algorithm, v2);

  EXPECT_EQ(run("-r 9").config.network.retries, 9U);
  EXPECT_EQ(pools("-u C -a lyra2-web")[1],
            (PoolSettings{.address = {"b.example", 3333}, .user = "C", .algorithm = v1}));
  EXPECT_EQ(pools("-o c.example -u C"),
            std::vector(1, PoolSettings{.address = {"c.example", 3333}, .user = "C", .algorithm = v1}));
}

TEST_F(ConfigTest, ForgivesHowPeopleSaveAndType) {
  write(
      "\xef\xbb\xbf// rig\r\n{\"pools\": [{\"url\": \" a.example:1\\t\", \"user\": \"A \", \"pass\": "
      "1.10,\r\n"
      "\"keepalive\": false, /* c */}, // c\r\n], \"gpus\": [{\"index\": \"1\", \"intensity\": \" 64\",\r\n"
      "\"worksize\": 8.0, \"strided_index\": true,},],} // end");
  const Config config = run("").config;
  EXPECT_EQ(
      config.network.pools[0],
      (PoolSettings{.address = {"a.example", 1}, .user = "A", .password = "1.10", .keepalive = Seconds(0)}));
  EXPECT_EQ(config.devices.for_device({1}, *v1),
            (KernelSettings{.intensity = 64, .worksize = 8, .strided_index = 1}));
}

TEST_F(ConfigTest, ReadsAFileAsNotepadAndPowerShellSaveIt) {
  const std::u16string text =
      u"\ufeff{\"pools\": [{\"url\": \"a.example\", \"user\": \"\u00e9\U0001f600\"}]}\r\n";
  for (const bool is_big_endian : {false, true}) {
    std::string bytes;
    for (const char16_t unit : text) {
      for (const int shift : {is_big_endian ? 8 : 0, is_big_endian ? 0 : 8})
        bytes += static_cast<char>(unit >> shift);
    }
    write(bytes);
    EXPECT_EQ(pools("").at(0).user, "\u00e9\U0001f600");
  }
  write("// caf\xe9\r{\"retries\": 3}");
  EXPECT_EQ(run("bench").config.network.retries, 3U);
}

TEST_F(ConfigTest, AnEmptyFileHoldsNoSettings) {
  for (const char* text : {"", " \n", "\xef\xbb\xbf", "\xff\xfe", "// nothing yet"}) {
    write(text);
    EXPECT_EQ(run("demo").config, Config{}) << text;
  }
}

TEST_F(ConfigTest, AnEntryWithOnlyAnIndexLeavesAllAutomatic) {
  write(R"({"gpus": [{"index": 0}]})");
  EXPECT_EQ(run("bench").config.devices.for_device({0}, *v1), KernelSettings{});
}

TEST_F(ConfigTest, NamesTheKeyThatIsWrong) {
  for (const std::string value : {"-1", "0", "\"abc\"", "1099511627776", "1.5", "true", "[1]", "{}"}) {
    expect_file_refusal(R"({"gpus": [{"index": 1}, {"index": 0, "intensity": )" + value + "}]}",
                        "gpus[1].intensity: expected a whole number from 1 to 2147483648");
  }
  expect_file_refusal(R"({"gpus": [{"strided-index": 1}]})",
                      "gpus[0].strided-index: unknown key; did you mean \"strided_index\"?");
  expect_file_refusal(R"({"pools": [{"password": "x"}]})",
                      "pools[0].password: unknown key; did you mean \"pass\"?");
  expect_file_refusal(R"({"": 1})", "unknown key; the choices are algo, coin, pools");
  expect_file_refusal(R"({"retries": 1, "retries": 2})", "retries: this key is given twice");
  expect_file_refusal(R"({"gpus": [{"index": 0}, {"index": "0"}]})", "gpus[1]: gpus[0] is already the entry");
  expect_file_refusal(R"({"pools": {}})", "pools: expected a list");
  expect_file_refusal(R"({"pools": [{"user": "a\nb"}]})", "pools[0].user: holds a control character");
  expect_file_refusal("[]", "expected an object");
}

TEST_F(ConfigTest, ExplainsAFileThatIsNotJson) {
  expect_file_refusal("{\r\n \"é\": 1 \"b\": 2}", "line 2, column 9: missing a comma");
  expect_file_refusal("{“algo”: null}", "line 1, column 2: a curly quote");
  expect_file_refusal("{\"algo\": \"cn/r”, \"retries\": 1}", "line 1, column 15: a curly quote");
  expect_file_refusal("{\n\"algo\": \"cn/r”,\n}",
                      "line 2, column 14: a curly quote; use straight double quotes "
                      "(\")\n  \"algo\": \"cn/r”,\n               ^");
  expect_file_refusal("{\"algo\": \"cn/r,\n}", "line 1, column 16: a closing quote is missing");
  expect_file_refusal("{\"pools\": [{\"url\": \"a.exa", "line 1, column 26: the file ends too early");
  expect_file_refusal("{\"user\": 0x12ab}", "line 1, column 10: text needs double quotes");
  expect_file_refusal(R"({"log-file": "C:\logs"})",
                      "line 1, column 17: invalid escape character in string; write");
  expect_file_refusal(std::string(600, '\0'), "line 1, column 1: the file holds zero bytes");
  write(R"({"pass": "s\"ecret" "url": "http://me:secret@a.example"})");
  expect_refusal("bench", R"({"pass": "********" "url": "****************@a.example"})");
  expect_file_refusal(std::string(config::largest_file + 1, ' '), "is larger than the limit of 1 MiB");
  write(std::string(100000, '['));
  expect_refusal("bench", "nested more than 32 levels");
  expect_refusal("bench -c .", ".: is a folder");
  expect_refusal("bench -c absent.json", "absent.json: cannot be read: No such file");
}

TEST_F(ConfigTest, ADamagedFileIsReadOrRefusedAndNothingElse) {
  const std::string sound =
      config::to_json(run("-o a.example -u A --devices 0,03:00.0 --intensity 64").config);
  std::mt19937 random(7);
  int refused = 0;
  for (int round = 0; round < 500; ++round) {
    std::string text = sound;
    text.replace(random() % text.size(), random() % 3, 1, static_cast<char>(random()));
    try {
      config::Remarks remarks;
      config::merge({config::parse_file(text, "config.json")}, {}, Command::mine, remarks);
    } catch (const UsageError& error) {
      ASSERT_TRUE(std::string_view(error.what()).starts_with("config.json: ")) << error.what();
      ++refused;
    }
  }
  EXPECT_GT(refused, 250);
}

TEST_F(ConfigTest, PrintedSettingsReadBackToTheSameEffect) {
  const std::string file = R"({"pools": [{"url": "[::1]:1", "user": "A", "pass": "\"\\ é", "keepalive": 0.5}],
    "gpus": [{"index": 0, "intensity": 8, "threads": 2}, {"index": "03:00.0", "algo": "lyra2-web", "worksize": 4},
             {"index": 2, "enabled": false}, {"algo": "lyra2v2-web", "intensity": 16, "kernel": "plain"}]})";
  for (const std::string flags :
       {"", "--intensity 2147483648 --mem-chunk 0", "--devices 0-1 --worksize 2",
        "-a lyra2-web -R 0.1 --verbose --no-color --opencl-no-cache --opencl-platform 1"}) {
    write(file);
    Config original = run(flags).config;
    write(config::to_json(original));
    const Config copy = run("").config;
    for (const DeviceIdentity& device : {DeviceIdentity{0}, {1, "0000:03:00.0"}, {2}, {3}}) {
      if (!original.devices.selected.empty() && device.index > 1) continue;
      for (const Algorithm& algorithm : algorithms()) {
        EXPECT_EQ(copy.devices.for_device(device, algorithm), original.devices.for_device(device, algorithm))
            << flags;
        EXPECT_EQ(copy.devices.is_enabled(device, algorithm), original.devices.is_enabled(device, algorithm))
            << flags;
      }
    }
    original.devices.entries = copy.devices.entries;
    original.devices.flags = {};
    EXPECT_EQ(copy, original) << flags;
  }
}

TEST_F(ConfigTest, TheShippedFileAndTheFirstReleasesChangeNoDefault) {
  for (const char* name : {"config.json", "tests/configs/released.json"}) {
    std::filesystem::remove("config.json");
    const auto by_flags = pools("-o a.example -u A");
    std::string text = source_file(name);
    write(text);
    EXPECT_EQ(run("demo").config, Config{});
    expect_refusal("", "config.json: pools[0].url: fill in");

    write(text.replace(text.find(R"("url": "")"), 9, R"("url": "a.example")"));
    expect_refusal("", "config.json: pools[0].user: fill in");
    EXPECT_EQ(pools("-u A"), by_flags);
  }
}

TEST_F(ConfigTest, EveryKeyOfAGpuReachesItsDevice) {
  for (const auto& setting : config::gpu_table()) {
    if (setting.flag.names.empty()) continue;
    GpuEntry entry{.device = EveryDevice{}};
    for (const char* value : {"2", "60", "1000"}) {
      try {
        setting.field.read(entry, value);
      } catch (const UsageError&) {
        continue;
      }
    }
    ASSERT_FALSE(setting.field.write(entry).is_null()) << setting.key;
    const DeviceSettings devices{.defaults = {}, .entries = {entry}};
    EXPECT_EQ(devices.for_device({}, *v1), entry.settings) << setting.key;
    EXPECT_EQ(devices.for_gpu({}, *v1), entry.gpu) << setting.key;
  }
}

TEST_F(ConfigTest, TheManualHasEveryFlagKeyAndCoin) {
  const std::string manual = source_file("docs/settings.md");
  std::string man_page = source_file("packaging/sluice.1");
  std::erase(man_page, '\\');
  for (const Coin& coin : coins()) {
    EXPECT_NE(source_file("docs/coins.md").find("| " + std::string(coin.ticker) + " |"), std::string::npos)
        << coin.ticker;
  }
  for (const config::FlagInfo& info : config::all_flags()) {
    EXPECT_NE(manual.find(info.flag.long_name()), std::string::npos) << info.flag.names;
    EXPECT_TRUE(info.flag.help.empty() || man_page.find(info.flag.long_name()) != std::string::npos)
        << info.flag.names;
  }
  for (const auto& keys :
       {keys_of(config::general_table()), keys_of(config::pool_table()), keys_of(config::gpu_table())}) {
    for (const std::string& key : keys) EXPECT_NE(manual.find('`' + key + '`'), std::string::npos) << key;
  }
}

}  // namespace
}  // namespace sluice
