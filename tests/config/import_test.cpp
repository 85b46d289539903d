// The command lines of other miners.
#include "base/json.h"
#include "config/file.h"
#include "config/fixture.h"

namespace sluice {
namespace {

class Import : public ConfigTest {
 protected:
  // A rig whose first GPU is AMD's, and whose others are NVIDIA's.
  static DeviceIdentity gpu(std::size_t index) {
    return {.index = index,
            .platform_names = index == 0 ? "AMD" : "NVIDIA",
            .nvidia_index = index == 0 ? std::nullopt : std::optional(index - 1),
            .amd_first_index = index};
  }

  static DeviceIdentity on_nvidia_rig(std::size_t index) {
    return {.index = index, .platform_names = "NVIDIA", .nvidia_index = index, .amd_first_index = index};
  }

  GpuSettings settings_of(const std::string& flags, std::size_t index) const {
    return run(flags).config.devices.for_gpu(gpu(index), *v1);
  }

  static Json as_recorded(const GpuSettings& it) {
    const auto power = [&](bool is_percent) {
      return it.power_limit && it.power_limit->is_percent == is_percent ? Json(it.power_limit->amount)
                                                                        : Json();
    };
    return Json::object({{"power_limit_w", power(false)},
                         {"power_limit_percent", power(true)},
                         {"core_offset_mhz", it.core_offset},
                         {"memory_offset_mhz", it.memory_offset},
                         {"core_lock_mhz", it.core_clock},
                         {"memory_lock_mhz", it.memory_clock},
                         {"fan_percent", it.fan},
                         {"fan_target_c", it.fan_target},
                         {"pause_temp_c", it.pause_temp},
                         {"resume_temp_c", it.resume_temp},
                         {"memory_pause_temp_c", it.memory_pause_temp},
                         {"memory_resume_temp_c", it.memory_resume_temp}});
  }

  static void expect_pools(const Config& config, const Json& sample) {
    ASSERT_EQ(config.network.pools.size(), sample["pools"].items().size());
    for (std::size_t i = 0; i < config.network.pools.size(); ++i) {
      const PoolSettings& pool = config.network.pools[i];
      Json ours = Json::object({{"url", pool.address.text()},
                                {"tls", pool.tls.is_on()},
                                {"user", pool.user},
                                {"pass", pool.password},
                                {"worker", pool.worker_id}});
      if (pool.dialect) ours.add("dialect", pool.dialect);
      EXPECT_EQ(ours.text(), sample["pools"][i].text());
      EXPECT_EQ(pool.algorithm->name, sample["algo"].scalar());
    }
  }

  static void expect_gpus(const Config& config, const Json& sample) {
    const Json& named = sample["devices"];
    std::vector<DeviceIdentity> gpus;
    for (const Json& address : named["pci"].items())
      gpus.push_back({.pci_address = "0000:" + address.scalar()});
    const Json indexes = named.is_null() ? Json::array({0, 1, 2}) : named["indexes"];
    for (const Json& index : indexes.items())
      gpus.push_back(on_nvidia_rig(index.unsigned_integer().value_or(0)));
    EXPECT_EQ(config.devices.selected.size(), named.is_null() ? 0 : gpus.size());
    for (std::size_t position = 0; position < gpus.size(); ++position) {
      EXPECT_TRUE(named.is_null() || gpus[position].is_among(config.devices.selected));
      const Json ours =
          as_recorded(config.devices.for_gpu(gpus[position], *config.network.pools[0].algorithm));
      for (const auto& [key, value] : ours.members()) {
        const Json& theirs = sample["cards"][key];
        EXPECT_EQ(value.text(), (theirs.is_array() ? theirs[position] : theirs).text()) << key << position;
      }
    }
  }

  const std::string pool = " -o a.example:1 -u A ";
};

TEST_F(Import, EachSampleGivesItsRecordedMeaningAndConvertsToAFile) {
  const Json samples = Json::parse(source_file("tests/configs/command-lines.json"))["cases"];
  ASSERT_EQ(samples.items().size(), 10U);
  for (const Json& sample : samples.items()) {
    SCOPED_TRACE(sample["name"].scalar());
    // Only the program's name tells that T-Rex's power limit is in percent.
    std::vector<std::string> arguments;
    if (sample["cards"].find("power_limit_percent")) arguments.push_back(sample["program"].scalar());
    for (const Json& word : sample["args"].items()) arguments.push_back(word.scalar());
    if (const Json* second = sample.find("second")) {
      expect_refusal(join(arguments, " "), (*second)["algo"].scalar() + "\" as a second coin; the pairs");
      continue;
    }
    const Invocation invocation = read_invocation(arguments);
    EXPECT_NE(join(invocation.notices).find(sample["miner"].scalar().substr(0, 5)), std::string::npos);
    write(config::to_json(invocation.config), "converted.json");
    for (const Config& config : {invocation.config, run("-c converted.json").config}) {
      expect_pools(config, sample);
      expect_gpus(config, sample);
      EXPECT_EQ((config.http.enabled ? Json(config.http.port) : Json()).text(), sample["api_port"].text());
      EXPECT_EQ(Json(config.log.file).text(), sample["log_file"].text());
    }
  }
}

TEST_F(Import, ALineOfSluiceKeepsItsMeaning) {
  for (const std::string flags :
       {"-w 64 -d 0 -i 8080", "-p b.example:2", "--tls --fan 70 --devices 1", "-l a.log -B"})
    EXPECT_EQ(said(pool + flags).find("read as"), std::string::npos) << flags;
  write(R"({"pools": [{"url": "a.example"}]})");
  EXPECT_EQ(pools("-c config.json -u A -p b.example:2")[0].password, "b.example:2");
  EXPECT_EQ(pools("--pool b.example --wallet B --password p")[0].password, "p");
}

TEST_F(Import, WhereTheMinersDisagreeItAsksWhoseLineItIs) {
  expect_said(pool + "-w rig --mclock 1100", "a command line of T-Rex or Rigel");
  expect_refusal(pool + "-w rig --cclock 100,0", "add --as t-rex or rigel");
  EXPECT_EQ(settings_of(pool + "--cclock 100,0 --as t-rex", 2).core_offset, std::nullopt);
  EXPECT_EQ(settings_of(pool + "--cclock 100,0 --as=rigel", 2).core_offset, 0);
  EXPECT_EQ(without_own_name({"/opt/rigel", "-V"}).size(), 2U);
  EXPECT_EQ(without_own_name({"/opt/rigel/sluice", "-V"}).size(), 1U);
  expect_refusal(pool + "--as gminer", "--as: expected t-rex or rigel or lolminer or srbminer");
}

TEST_F(Import, NoLimitIsDroppedOrGoesToAnotherGpu) {
  EXPECT_EQ(settings_of(pool + "--mclock 1100 --temperature-limit 80", 0), GpuSettings{.pause_temp = 80});
  EXPECT_EQ(settings_of(pool + "--fan-control t:[65;_][_;_-_]", 1).fan_target, 65U);
  EXPECT_EQ(settings_of(pool + "--temp-limit _,tm[90-100]", 2),
            (GpuSettings{.memory_pause_temp = 100, .memory_resume_temp = 90}));
  const std::string lol = "-p a.example:1 -u A ";
  EXPECT_EQ(settings_of(lol + "--tstop 100 --tmode memory", 0), GpuSettings{.memory_pause_temp = 100});
  EXPECT_EQ(settings_of(lol + "--devices 0,2 --pl 100,110,120", 2).power_limit, PowerLimit{120});
  EXPECT_FALSE(run(pool + "--disable-gpu-amd").config.devices.is_enabled(gpu(0), *v1));
  expect_refusal(lol + "--devices NVIDIA --pl 100,110", "select each by its number");
  expect_refusal(lol + "--tstop 100 --tmode junction", "--tmode: expected edge or memory");
  expect_refusal(pool + "--fan tm:90", "--memory-pause-temp");
  expect_refusal(pool + "--temp-limit tc[60-70]tj[1-2]", "--temp-limit: expected limits");
  expect_refusal(pool + "--pl 5000 --as rigel", "--pl: expected watts");
  expect_refusal(pool + "--mclock 1100 --temperature-ceiling 70", "these flags: \"--temperature-ceiling\"");
  expect_refusal(pool + "-a etchash --dual-algo blake3", "--dual-algo: sluice cannot mine");
  expect_refusal(pool + "--algorithm-gpu kawpow --algorithm-gpu etchash", "cannot mine \"kawpow+etchash\"");
  expect_said(pool + "--lock-cv 800", "do not protect your GPUs: --lock-cv");
}

TEST_F(Import, AFlagIsNamedAsItWasTyped) {
  expect_refusal(pool + "--apiport many", "--apiport: expected a whole number");
  expect_refusal(pool + "--mclock 100 -p", "-p: needs a value");
  expect_refusal(pool + "-no-color", "-no-color");
  expect_said(pool + "-t4", "sluice: -t");
  write(R"({"gpus": [{"index": 1, "power_limit": 99}]})");
  EXPECT_EQ(join(run(pool + "--as rigel --pl 150").overridden), "gpus.power_limit (by --pl)");
}

TEST_F(Import, XmrStaksFlagsBecomeSluices) {
  const Config config = run("--tls-url=a.example:1 -u A --rigid r --currency Ryo --use-nicehash --noAMDCache "
                            "--amdGpus 0-1 --cuda-devices 2")
                            .config;
  EXPECT_EQ(config.network.pools, pools(pool + "--tls --rig-id r -a cn/gpu --nicehash"));
  EXPECT_FALSE(config.devices.cache);
  EXPECT_EQ(to_text(config.devices.selected), "*/0,*/1,NVIDIA/2");
  EXPECT_EQ(run("--print-platforms").command, Command::devices);
}

TEST_F(Import, XmrigAmdsFlagsMayChooseAGpuThatItsFileLacks) {
  write(R"({"threads": [{"index": 0, "intensity": 64}]})");
  const DeviceSettings devices = run(pool + "--opencl-devices 1 --opencl-launch 128x4").config.devices;
  const DeviceIdentity second{.index = 1, .index_in_platform = 1};
  EXPECT_TRUE(second.is_among(devices.selected) && devices.is_enabled(second, *v1));
  EXPECT_FALSE(DeviceIdentity{}.is_among(devices.selected));
  EXPECT_EQ(devices.for_device(second, *v1), (KernelSettings{.intensity = 128, .worksize = 4}));
}

TEST_F(Import, ZeroTurnsAllButAnOffsetOff) {
  const std::string lol = "-p a.example:1 -u A --tstop 0,80 --tstart 0 --cclk 0 --pl 0 --fan 0 --coff 0";
  EXPECT_EQ(run(lol).config.devices.for_gpu(on_nvidia_rig(0), *v1), GpuSettings{.core_offset = 0});
  EXPECT_EQ(settings_of(lol, 1), (GpuSettings{.pause_temp = 80, .core_offset = 0}));
  EXPECT_EQ(settings_of(pool + "--gpu-off-temperature 0 --gpu-mclock 0", 0), GpuSettings{});
}

TEST_F(Import, EachPoolGetsItsOwnLogin) {
  auto list = pools("--pool a.example:1,b.example:2 --wallet A,B --password c=1,d=2!e --worker w");
  EXPECT_EQ(join({list.at(0).password, list.at(1).password, list[1].user, list[1].worker_id.value_or("")}),
            "c=1,d=2, e, B, w");
  list = pools("-o a.example:1 -u A -p secret -o b.example:2 -u B -w rig --no-strict-ssl");
  EXPECT_EQ(join({list.at(0).worker_id.value_or(""), list[0].password, list.at(1).password}),
            "rig, secret, x");
  EXPECT_FALSE(list[0].tls.verify);
}

TEST_F(Import, SrbMinersMainPoolGetsThePasswordWithoutItsEscapes) {
  const auto list = pools("--pool a.example:1,b.example:2 --wallet W,W --password c=BTC");
  EXPECT_EQ(join({list.at(0).password, list.at(1).password}), "c=BTC, x");
  EXPECT_EQ(pools("--pool a.example:1 --wallet W --password a#;b#!c#d").at(0).password, "a;b!c#d");
  EXPECT_EQ(pools("--pool a.example:1,b.example:2 --wallet W --password a!b#!c").at(1).password, "b!c");
  EXPECT_EQ(pools(pool + "-p a#!b").at(0).password, "a#!b");
}

TEST_F(Import, ClocksPowerAndFansReachOnlyNvidiaGpus) {
  const DeviceIdentity lone_radeon{.platform_names = "AMD", .nvidia_index = 0, .amd_first_index = 0};
  for (const std::string flags :
       {"--gpu-mclock0 810 --gpu-off-temperature 80",
        "--gpu-id 0,1 --gpu-mclock0 810,810 --gpu-off-temperature 80,80", "--mclk 810,810 --tstop 80",
        "--devices 0,1 --mclk 810 --tstop 80", "--lock-mclock 810 --temp-limit tc[70-80]"}) {
    write(config::to_json(run(pool + flags).config), "converted.json");
    for (const Config& config : {run(pool + flags).config, run("-c converted.json").config}) {
      EXPECT_EQ(config.devices.for_gpu(gpu(1), *v1).memory_clock, 810U) << flags;
      EXPECT_EQ(config.devices.for_gpu(gpu(0), *v1).memory_clock, std::nullopt) << flags;
      EXPECT_EQ(config.devices.for_gpu(lone_radeon, *v1).memory_clock, std::nullopt) << flags;
      EXPECT_EQ(config.devices.for_gpu(gpu(0), *v1).pause_temp, 80U) << flags;
    }
  }
  EXPECT_EQ(settings_of(pool + "--cclk 1500 --power-limit 90", 0),
            GpuSettings{.power_limit = PowerLimit{90}});
}

TEST_F(Import, SrbMinersGpuNumbersCountAmdFirst) {
  EXPECT_EQ(to_text(run(pool + "--gpu-id 1,0a:00.0").config.devices.selected), "amd-first:1,0000:0a:00.0");
  const DeviceIdentity first_on_the_bus{.platform_names = "NVIDIA", .amd_first_index = 1};
  EXPECT_EQ(run(pool + "--gpu-plimit0 100,200").config.devices.for_gpu(first_on_the_bus, *v1).power_limit,
            PowerLimit{200});
}

TEST_F(Import, FlagsThatConcernOnlyTheOldMinerDoNotStopTheStart) {
  const Config srb =
      run(pool +
          "--retry-time 7 --give-up-limit 3 --gpu-reset-oc --log-file-mode 1 --autotune-no-load "
          "--disable-startup-monitor")
          .config;
  EXPECT_EQ(srb.network.retry_pause, Seconds(7));
  EXPECT_EQ(srb.network.retries, 3U);
  expect_said(pool + "--disable-dag-verify 1 --dns-over-https 2", "--disable-dag-verify, --dns-over-https");
  expect_said(pool + "--mclock 100 --quiet --cpu-priority 2", "--cpu-priority, --quiet");
  expect_said(pool + "--log-network --long-timestamps --hashrate-avg 30",
              "--hashrate-avg, --log-network, --long-timestamps");
}

TEST_F(Import, AllUnknownFlagsAreNamedAtOnceWithTheLineThatLacksThem) {
  const std::string line =
      "--algorithm kawpow --one -5 --pool a.example:1 --two --wallet W --three=3 --password secret";
  expect_refusal(line, R"(these flags: "--one", "--two", "--three")");
  expect_refusal(line, "is: sluice --algorithm kawpow --pool a.example:1 --wallet W --password ");
  expect_refusal(line, "***");
  expect_refusal("--algo kawpow --pool a.example:1 --user W --one 1",
                 "is: sluice --algo kawpow --pool a.example:1 --user W\n");
  expect_refusal(pool + "--one --two", R"("--one", "--two")");
  expect_refusal("t-rex" + pool + "-p x --one", "is: sluice --as t-rex -o a.example:1 -u A -p x\n");
}

TEST_F(Import, TheLessCommonValuesAreTaken) {
  EXPECT_EQ(settings_of(pool + "--fan t:69[45-100]", 1).fan_target, 69U);
  expect_said(pool + "--fan t:69[45-100]", "range of speeds");
  EXPECT_EQ(run(pool + "--time-limit 0").config.time_limit, std::nullopt);
  EXPECT_EQ(run(pool + "--mclock 1 --time-limit 9").config.time_limit, Seconds(9));
  EXPECT_EQ(run(pool + "--stats-interval X").config.print_time, Seconds(0));
  EXPECT_EQ(pools("-o solo+tcp://a.example:1 -u A"), pools(pool));
  EXPECT_EQ(pools(pool + "--coin QUAN")[0].coin, find_coin("QTC"));
  EXPECT_EQ(pools(pool + "-a Poseidon2")[0].algorithm, find_algorithm("quantus"));
  EXPECT_EQ(run(pool + "--watchdog exit").config.gpu_failure_status, 42);
  EXPECT_EQ(run(pool + "--watchdog script").config.gpu_failure_status, 3);
}

TEST_F(Import, AMinerThatSluiceDoesNotReadIsNotTakenForAnother) {
  write(
      R"({"api-bind-http": "127.0.0.1:4067", "cpu-priority": 2, "pools": [{"url": "a.example:1", "user": "W"}]})",
      "other.json");
  for (const std::string line :
       {"--algo kawpow --server a.example:1 --user W",
        "--algo kawpow --server a.example:1 --user W --mclock 100", "-a kawpow -s a.example:1 -u W",
        "-a rvn -p stratum+ssl://a.example:1 -w W", "-P stratum://W@a.example:1", "-c other.json"}) {
    expect_refusal(line, "own form is: ");
    for (const char* miner : {"T-Rex", "Rigel", "lolMiner", "SRBMiner", "cgminer", "XMRig"})
      EXPECT_FALSE(test::fails_with<UsageError>(miner, [&] { run(line); })) << line;
  }
}

}  // namespace
}  // namespace sluice
