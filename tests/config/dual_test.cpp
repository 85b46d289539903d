// Dual mining: sluice's own flags and keys, and the command lines of other miners.
#include "config/file.h"
#include "config/fixture.h"

namespace sluice {
namespace {

class Dual : public ConfigTest {
 protected:
  // "HOST ALGORITHM WALLET [on GPUS] [dual]" for each pool. The printed file must say the same.
  static std::string pools_of(const std::string& line) {
    const Config config = run(line).config;
    write(config::to_json(config), "converted.json");
    EXPECT_EQ(pools("-c converted.json"), config.network.pools) << line;
    std::vector<std::string> texts;
    texts.reserve(config.network.pools.size());
    for (const PoolSettings& it : config.network.pools) {
      texts.push_back(fmt::format("{} {} {}{}{}", it.address.host, it.algorithm->name, it.user,
                                  it.devices.empty() ? "" : " on " + to_text(it.devices),
                                  it.dual ? " dual" : ""));
    }
    return join(texts, "; ");
  }

  const Algorithm* const xelis_pair = find_pair("xelishashv3+quantus");
  const std::string both = "x xelishashv3 X; q quantus Q dual";
  const std::string the_pairs = "XEL+QTC (xelishashv3+quantus)";
};

TEST_F(Dual, APairHasAPoolForEachCoin) {
  for (const char* line :
       {"-o x -u X --coin XEL -o q -u Q --coin QTC --dual", "--coin XEL -o x -u X -o q -u Q --dual",
        "--coin XEL+QTC -o x -u X -o q --dual -u Q", "-a quantus+xelishashv3 -o x -u X -o q -u Q --dual"})
    EXPECT_EQ(pools_of(line), both) << line;
  const auto groups = split_into_groups(run("-o q -u Q --dual -o x -u X --coin XEL").config.network);
  EXPECT_EQ((std::vector{groups.at(0).is_dual(), groups.at(1).is_dual()}), (std::vector{false, true}));
}

TEST_F(Dual, BackupsInheritOnlyWithinTheirCoin) {
  EXPECT_EQ(pools_of("-o x -u X --coin XEL -o q -u Q --coin QTC --dual -o x2 -o q2 --dual"),
            both + "; x2 xelishashv3 X; q2 quantus Q dual");
  expect_refusal("--coin XEL -o x -u X -o q --dual", "never takes the main pool's wallet");
}

TEST_F(Dual, FlagsForTheMainCoinLeaveTheFilesDualPoolAlone) {
  write(R"({"coin": "XEL", "pools": [{"url": "x", "user": "X"}, {"url": "q", "user": "Q", "dual": true}]})");
  EXPECT_EQ(pools_of("--coin ETC -u E -p secret"), "x etchash E; q quantus Q dual");
  const PoolSettings dual = pools("-p secret --worker shed --proxy 9050").at(1);
  EXPECT_EQ(join({dual.password, dual.worker_id.value_or(""), dual.socks5 ? "proxy" : ""}), "x, shed, proxy");
  EXPECT_EQ(pools_of("-o r -u R --coin QTC --dual"), "x xelishashv3 X; r quantus R dual");
}

TEST_F(Dual, WhatIsNoPairGetsTheListOfPairs) {
  for (const char* line :
       {"--dual", "-o q -u Q --coin QTC --dual", "bench --coin RVN+QTC", "demo -a xelishashv3+",
        "bench -a a+b+c", "-o r -u R --coin RVN -o q -u Q --coin QTC --dual",
        "-o q -u Q --coin QTC -o x -u X --coin XEL --dual", "-o x -u X -o q -u Q --dual",
        "-a etchash -o x -u X --url2 q --user2 Q",
        "-a etchash -p x:1 -u X --dualmode ALEPHDUAL --dualpool q --dualuser Q"})
    expect_refusal(line, the_pairs);
  expect_refusal("--coin XEL+QTC -o x -u X", "needs a pool for each coin");
  expect_refusal("hash --coin XEL+QTC 00", "is a pair");
  expect_refusal("bench --coin ETC+QTC -a xelishashv3+quantus", "another pair");
  expect_refusal("bench --dual-intensity 65", "0 to 64");
}

TEST_F(Dual, AnEntryForThePairWinsOverOneForItsMainCoin) {
  write(R"({"gpus": [{"algo": "XEL", "core_clock": 1500, "memory_clock": 7000},
                     {"algo": "xel+qtc", "core_clock": 1700, "dual_intensity": 12}]})");
  const Config config = run("bench --coin XEL+QTC").config;
  ASSERT_EQ(config.algorithm, xelis_pair);
  EXPECT_EQ(config.devices.for_gpu({}, *xelis_pair), (GpuSettings{.core_clock = 1700, .memory_clock = 7000}));
  EXPECT_EQ(config.devices.for_gpu({}, *xelis_pair->main).core_clock, 1500U);
  EXPECT_EQ(config.devices.for_device({}, *xelis_pair).dual_intensity, 12U);
  const DeviceSettings devices = run("bench --dual-intensity 0,_").config.devices;
  EXPECT_FALSE(devices.allows_pair({.index = 0}, *xelis_pair));
  EXPECT_TRUE(devices.allows_pair({.index = 1}, *xelis_pair));
}

TEST_F(Dual, OtherMinersLinesGiveTheSamePair) {
  for (const char* line :
       {"-a xelishashv3 -o x -u X --dual-algo quantus --url2 q --user2 Q",
        "-a xelishashv3+quantus -o [1]x -u [1]X -o [2]q -u [2]Q --dual-mode a12:h92",
        "-a quantus+xelishashv3 -o [2]x -o [1]q -u [2]X -u [1]Q",
        "--algorithm xelishashv3;quantus --pool x;q --wallet X;Q --tls false;false --gpu-dual-max-loss 5",
        "--algorithm xelishashv3 --pool x --wallet X --algorithm quantus --pool q --wallet Q",
        "--algorithm xelishashv3 --algorithm quantus --pool x --pool q --wallet X --wallet Q",
        "-a xelishashv3 --pool x --wallet X --gpu-id 0,1 -a quantus --pool q --wallet Q --gpu-id 0,1"})
    EXPECT_EQ(pools_of(line), both) << line;
  EXPECT_EQ(run("rigel bench -a xelishashv3+quantus").config.algorithm, xelis_pair);
  expect_refusal("-a xelishashv3 -o x -u X --dual-algo quantus --url2 q", "never takes the main pool's");
  expect_refusal("-a xelishashv3 -u X --dual-algo quantus --url2 q", "has no pool");
  expect_refusal("--algorithm XEL;QTC;ETC --pool x --wallet X", "two algorithms at most");
}

TEST_F(Dual, EachCoinOfAnotherMinersLineHasItsOwnLoginsAndBackups) {
  const auto logins = [](const std::string& line) {
    std::vector<std::string> texts;
    for (const PoolSettings& it : pools(line))
      texts.push_back(join({it.address.host, it.user, it.password, it.worker_id.value_or("-")}, " "));
    return join(texts);
  };
  EXPECT_EQ(logins("--algorithm XEL;QTC --pool x,x2;q --wallet X,X2;Q --password a#;b!c;d"),
            "x X a;b -, x2 X2 c -, q Q d -");
  EXPECT_EQ(logins("-a XEL+QTC -o [1]x -u [1]X -p [1]a -o [2]q -o [2]q2 -u [2]Q -w shed"),
            "x X a shed, q Q x shed, q2 Q x shed");
  EXPECT_EQ(logins("-a XEL -o x -u X -w one --dual-algo QTC --url2 q --user2 Q --pass2 b --worker2 two"),
            "x X x one, q Q b two");
}

TEST_F(Dual, OtherMinersLinesPutACoinOnEachGpu) {
  const std::string srbminer =
      " --pool x --wallet X --gpu-id 0,1 --algorithm quantus --pool q --wallet Q --gpu-id ";
  EXPECT_EQ(pools_of("--algorithm kawpow" + srbminer + "2"),
            "x kawpow X on amd-first:0,amd-first:1; q quantus Q on amd-first:2");
  EXPECT_EQ(pools_of("--algorithm etchash" + srbminer + "1"),
            "x etchash X on amd-first:0,amd-first:1; q quantus Q on amd-first:1 dual");
  const DeviceSettings clocks = run("--algorithm kawpow" + srbminer + "2 --gpu-cclock0 1500").config.devices;
  for (const std::size_t gpu : {1U, 2U}) {
    EXPECT_EQ(
        clocks.for_gpu({.platform_names = "NVIDIA", .amd_first_index = gpu}, *v1).core_clock.has_value(),
        gpu == 1);
  }

  const std::string t_rex = "-o x -u X --dual-algo quantus --url2 q --user2 Q --dual-algo-mode ";
  EXPECT_EQ(pools_of(t_rex + "a1,a2 -a kawpow -d 3,4"), "x kawpow X; q quantus Q on nvidia:4");
  EXPECT_EQ(pools_of(t_rex + "a1 -a kawpow"), "x kawpow X");
  EXPECT_EQ(pools_of(t_rex + "a2 -a kawpow"), "q quantus Q");
  const std::string rigel = "-a XEL+QTC -o [1]x -u [1]X -o [2]q -u [2]Q --dual-mode a1,a2,a12:r5.2,_";
  EXPECT_EQ(pools_of(rigel), "x xelishashv3 X; q quantus Q on nvidia:1; q quantus Q dual");
  for (const std::size_t gpu : {0U, 2U, 3U})
    EXPECT_EQ(run(rigel).config.devices.allows_pair({.nvidia_index = gpu}, *xelis_pair), gpu != 0);
  expect_refusal(t_rex + "a1,a3 -a kawpow", "expected a1, a2, a12 or _");
}

}  // namespace
}  // namespace sluice
