// What people type and paste, and what they mean by it.
#include <fmt/format.h>

#include "config/file.h"
#include "config/fixture.h"
#include "crypto/coin.h"
#include "support/environment.h"

namespace sluice {
namespace {

class Mistakes : public ConfigTest {
 protected:
  const std::string rvn = "RRtjfHthvS2KVm6sgMJmhaLjcjCYiJscNY";
  const std::string etc = "0xfCe199c0ef9a4e424d3c911E0C75D85939041b0F";
  const std::string line = "-o a.example -u alice ";
};

TEST_F(Mistakes, APastedWalletIsCleanedOrItsStrayCharacterNamed) {
  for (const std::string& wallet :
       {"\u00a0" + rvn, rvn + "\u200b\u00a0", rvn.substr(0, 9) + "\u200b" + rvn.substr(9)})
    EXPECT_EQ(pools("-o a.example\u00a0 -u " + wallet)[0].user, rvn);
  expect_refusal("-o a.example -u RRtj\u00a0fH", "no-break or other special space at character 5");
  expect_refusal("-o a.example -u \u201c" + rvn + "\u201d", "the quotation mark \u201c");
  expect_refusal("-o a.example -u '" + rvn + "'", "the quotation mark '");
}

TEST_F(Mistakes, AWalletThatWillNotBePaidGetsAWarning) {
  const std::string pool = "-o a.example -u ";
  expect_said(pool + "YOUR_WALLET --coin RVN", "looks like a placeholder");
  expect_said(pool + "RRtjfHthvS2KVm6sgMJmhaLjcjCYiJscNZ.rig -a kawpow",
              "fails the checksum of a RVN address");
  expect_said(pool + rvn.substr(0, 33) + " --coin RVN", "fails the check");
  expect_said(pool + etc + " --coin RVN", "is not a valid RVN address");
  expect_said(pool + etc + " -a kawpow", "is not a valid RVN address");
  expect_said(pool + rvn + " -a etchash",
              "is not a valid ETC address (0x and 40 hex digits), but one for RVN");
  expect_said(pool + rvn, "add --coin RVN");
  for (const std::string& sound : {rvn + ".rig -a kawpow", etc + "/rig --coin QUAI",
                                   "solo:" + etc + " -a etchash", std::string("alice.rig -a sha256d")})
    EXPECT_TRUE(said(pool + sound).ends_with("warnings:")) << said(pool + sound);
}

TEST_F(Mistakes, AVariableThatWasNotFilledInIsRefused) {
  for (const std::string login : {".rig7", "/rig7", "solo:.rig7", "cfx:.rig7", "+5000", "--tls"})
    expect_refusal("-o a.example -u " + login, "has no wallet in it");
  for (const std::string login :
       {"${WALLET}", "$W.rig7", "%WAL%.%WORKER_NAME%", "DOGE:$W", "!W!", "{{w}}", "<w>"}) {
    write(R"({"pools": [{"url": "a.example", "user": ")" + login + R"("}]})");
    expect_refusal("", "was not filled in");
  }
  expect_refusal(line + "-o b.example -O .rig7:x", "b.example:3333: the login \".rig7\"");
  expect_refusal(line + "--http-access-token ${TOKEN}", "was not filled in");
  EXPECT_EQ(pools("-o a.example -u alice%10%bob")[0].user, "alice%10%bob");  // A split payout.
}

TEST_F(Mistakes, AMistypedQuantusAddressGetsAWarning) {
  const std::string pool = "--coin QTC -o a.example -u qzjsiKLbNdNkrNQhJfXjvvHY2Lao8LMGqHdNnGGqaURWKTLk";
  EXPECT_TRUE(said(pool + "P.rig").ends_with("warnings:")) << said(pool + "P.rig");
  expect_said(pool + "Q.rig", "fails the checksum of a QTC address");
}

TEST_F(Mistakes, PoolFlagsAheadOfEachPoolAreRefused) {
  const std::string advice = "Put each pool's flags after its own -o";
  expect_refusal("-u A -o a.example -u B -o b.example", advice);
  for (const auto& [before, after] :
       std::vector<std::pair<std::string, std::string>>{{"-O A:x", "-u B"},
                                                        {"-u A -p 1", "-p 2"},
                                                        {"-u A --tls", "--tls"},
                                                        {"-u A -x 1", "-x 2"},
                                                        {"-u A --worker a", "--worker-id b"},
                                                        {"-u A --pool-devices 0", "--pool-devices 1"}})
    expect_refusal(fmt::format("{} -o a.example {} -o b.example", before, after), advice);
  // Rig systems put a user's own flags after theirs.
  EXPECT_EQ(pools("-u A -o a.example -u B")[0].user, "B");
  EXPECT_EQ(pools("-o a.example -u A -p x -u B -o b.example")[1].user, "B");
  EXPECT_EQ(pools("-u A -o a.example -p x -o b.example -u B")[0].user, "A");
}

TEST_F(Mistakes, TheStartNamesCoinWalletAndWorker) {
  expect_said("--coin ravencoin -o a.example -u " + rvn + ".shed",
              "coin RVN (Ravencoin), algorithm kawpow, wallet RRtjfHthvS...iJscNY, worker shed");
  expect_said("-o a.example --worker loft -u " + etc, "no coin is named, so sluice mines MintMe");
  expect_said("-o a.example --worker loft -u " + etc, "worker loft");
}

TEST_F(Mistakes, AKeyOrSwappedFlagsNeverLeaveTheMachine) {
  const std::string key(64, 'c');
  for (const std::string& wallet : {key, "0x" + key + ".rig", "0X" + key,
                                    std::string("5HueCGU8rMjxEXxiPuD5BDku4MkFqeZyd4dZ1jvhTVqvbTLvyTJ")})
    expect_refusal("--coin ETC -o a.example -u " + wallet, "looks like a private key");
  EXPECT_EQ(pools("--coin IRON -o a.example -u " + key)[0].user, key);
  for (const std::string& first : {etc, rvn + ".rig", key})
    expect_refusal("-u a.example:3333 -o " + first, "this looks like a wallet");
  expect_refusal("-u a.example:3333 -o alice", "looks like a pool's address");
  expect_refusal("-u stratum+tcp://a.example:3333 -o alice.rig", "looks like a pool's address");
}

TEST_F(Mistakes, ACoinAndAnAlgorithmMustAgree) {
  for (const std::string& flags : {"--coin ETC -a kawpow " + line, "-a kawpow " + line + "--coin ETC",
                                   line + "--coin ETC -a kawpow", std::string("bench -a kawpow --coin ETC")})
    expect_refusal(flags, "the coin ETC is mined with etchash, not kawpow");
  expect_said(line + "--coin RVN -a kawpow-mini", "kawpow-mini is a small form for tests");
  expect_file_refusal(R"({"pools": [{"algo": "kawpow", "coin": "ETC"}]})", "pools[0].algo: the coin ETC");
  write(R"({"coin": "ETC", "pools": [{"url": "a.example", "user": "A"}]})");
  EXPECT_EQ(pools("")[0].coin, find_coin("ETC"));
  EXPECT_EQ(pools("-a kawpow")[0].coin, nullptr);
  EXPECT_EQ(pools("-a RVN")[0].coin, find_coin("RVN"));
  EXPECT_EQ(pools("-a RVN")[0].algorithm, find_algorithm("kawpow"));
}

TEST_F(Mistakes, ABackupInheritsWhatItLacksButNoPassword) {
  write(R"({"algo": "etchash"})");
  const std::string flags = line + "-p secret --worker shed --coin RVN -o b.example";
  const PoolSettings backup = pools(flags).at(1);
  EXPECT_EQ(backup, (PoolSettings{.address = {"b.example", 3333},
                                  .user = "alice",
                                  .worker_id = "shed",
                                  .algorithm = find_algorithm("kawpow"),
                                  .coin = find_coin("RVN")}));
  expect_said(flags, "b.example:3333 takes the algorithm kawpow from a.example:3333");
  expect_refusal(flags + " --coin ETC", "b.example:3333 has no wallet");
  expect_refusal(flags + " --pool-devices 1", "needs the same devices as its main pool");
}

TEST_F(Mistakes, CoinsThatStandAheadOfTheirPoolsAreNotSwapped) {
  const std::string other = " -o b.example -u bob ";
  const std::string advice = "put each after its own -o";
  expect_refusal("--coin RVN " + line + "--coin ETC" + other, advice);
  expect_refusal("--coin RVN " + line + "--coin XNA" + other, advice);
  expect_refusal("-a kawpow " + line + "-a etchash" + other + "-a kawpow -o c.example", advice);
  expect_refusal("--coin RVN " + line + other + "--coin ETC -o c.example -u eve --pool-devices 1", advice);
  for (const std::string& sound :
       {line + "--coin RVN" + other + "--coin ETC", "--coin RVN " + line + other + "--coin ETC",
        "--coin ETC -o a.example --coin RVN -u alice" + other}) {
    EXPECT_EQ(pools(sound)[0].coin, find_coin("RVN")) << sound;
    EXPECT_EQ(pools(sound)[1].coin, find_coin("ETC")) << sound;
  }
  EXPECT_EQ(pools("--coin RVN " + line + "-a kawpow" + other)[1].coin, find_coin("RVN"));
}

TEST_F(Mistakes, AListOfDevicesAfterEachPoolIsNoGroup) {
  expect_refusal(line + "--devices 0 -o b.example --devices 1", "put --pool-devices after its -o");
  EXPECT_EQ(pools(line + "--devices 0 -o b.example --devices 0").size(), 2);
  EXPECT_EQ(pools(line + "-o b.example --devices 0 --devices 1").size(), 2);
}

TEST_F(Mistakes, AStopThatSeemsToPickOneMinerIsRefused) {
  expect_refusal("stop --devices 1", "stop takes no --devices");
  expect_refusal("stop -c other.json", "stop takes no --config");
  EXPECT_TRUE(run("status --json").json);
  EXPECT_EQ(run("stop --help").text.find("--fan"), std::string::npos);
}

TEST_F(Mistakes, ASchemeNamesTheDialect) {
  for (const auto& [scheme, dialect] :
       std::vector<std::pair<std::string, std::string>>{{"stratum1+tcp", "eth-proxy"},
                                                        {"ethproxy+tcp", "eth-proxy"},
                                                        {"stratum2+tcp", "ethereum-stratum"},
                                                        {"ethstratum+ssl", "ethereum-stratum"},
                                                        {"nicehash+tcp", "ethereum-stratum"}}) {
    const PoolSettings pool = pools("-u A -o " + scheme + "://a.example:1")[0];
    EXPECT_EQ(pool.dialect, dialect);
    EXPECT_EQ(pool.tls.enabled, scheme.ends_with("ssl"));
  }
}

TEST_F(Mistakes, OtherMinersNumbersKeepTheirMeaningWithAWarning) {
  EXPECT_EQ(run(line + "-i 22").config.http.port, 22);
  expect_said(line + "-i 22", "-i 22 is xmr-stak's HTTP port");
  expect_said(line + "--intensity 22", "means 22 hashes");
  expect_said(line + "-w 01", "for a rig's name use --worker");
  EXPECT_TRUE(said(line + "-i 8080 --intensity 4096").ends_with("warnings:"));
}

TEST_F(Mistakes, AlgorithmsGoByTheNamesOfHiveOs) {
  const auto ours = split(
      "cn/gpu cn/r cn/1 cn/2 cn/half cn/fast cn/double cn-heavy/0 cn-heavy/xhv cn-lite/1 cn-pico "
      "cn-pico/tlo cn/upx2 cn/zls cn/rwz cn/ccx cn/xao cn/rto",
      ' ');
  const auto theirs =
      split("gpu r v7 v8 half fast double heavy xhv lite-v7 trtl tlo upx2 zls rwz ccx xao rto", ' ');
  for (std::size_t i = 0; i < ours.size(); ++i) {
    const Algorithm* const found = find_algorithm("cryptonight-" + std::string(theirs[i]));
    EXPECT_EQ(found ? found->name : "", ours[i]);
  }
  EXPECT_EQ(find_algorithm("lyra2v2_webchain"), v2);
}

TEST_F(Mistakes, SecretsStayOutOfMessagesAndMayComeFromTheEnvironment) {
  for (const std::string flags :
       {"-x socks5://me:secret", "-x me:secret@a.example:1", "socks5://me:secret@a.example",
        "-O me.secret:4444", "--retries me:secret@a.example"}) {
    try {
      run(line + flags);
      ADD_FAILURE() << flags;
    } catch (const UsageError& error) {
      EXPECT_EQ(std::string(error.what()).find("secret"), std::string::npos) << error.what();
    }
  }
  test::set_variable("SLUICE_PASS", "secret");
  test::set_variable("SLUICE_HTTP_ACCESS_TOKEN", "secret");
  const Config config = run(line + "-o b.example -p own -o http://me:secret@c.example").config;
  EXPECT_EQ(config.network.pools[0].password, "secret");
  EXPECT_EQ(config.network.pools[1].password, "own");
  EXPECT_EQ(config.http.access_token, "secret");

  const std::string shown = config::to_json(config::with_secrets_masked(config));
  EXPECT_EQ(shown.find("secret"), std::string::npos);
  write(shown);
  expect_refusal("", "is masked");
}

TEST_F(Mistakes, ALoginIsTakenApartOnlyWhereItHasParts) {
  const std::string cfx = "cfx:aamuh6xzbac3a24k33nbge082cwzfv3szyva2n2asj.rig";
  const PoolSettings pool = pools("--coin CFX -o a.example --worker r\u200big -O " + cfx + ":a:b")[0];
  EXPECT_EQ(pool.user, cfx);
  EXPECT_EQ(pool.password, "a:b");
  EXPECT_EQ(pool.worker_id, "rig");
  expect_said("-a cn/r -o a.example -u me@mail.example --worker r1", "wallet me@mail.example, worker r1");
  expect_said("-a cn/r -o a.example -u alice.50000 --rig-id r1", "wallet alice, worker r1");
}

TEST_F(Mistakes, AFilesPoolsKeepTheirAddressAndAlgorithm) {
  write(R"({"pools": [{"url": "a.example"}, {"url": "b.example", "algo": "etchash"}]})");
  const PoolSettings first = pools("-p rig:1234 -u " + etc)[0];
  EXPECT_EQ(first.address.host, "a.example");
  EXPECT_EQ(first.password, "rig:1234");
  EXPECT_EQ(first.algorithm, nullptr);
  EXPECT_EQ(pools("-p c.example:1234 -u " + etc)[0].address.host, "c.example");
}

TEST_F(Mistakes, AnUnsetVariableAfterAFlagIsRefusedUnlessNothingIsAValue) {
  for (const std::string flag :
       {"--coin", "--algo", "--proxy", "--tls-fingerprint", "--hours", "--on-event", "--temp-file",
        "--log-file", "--dialect", "--http-host", "--config", "--currency"})
    expect_refusal(fmt::format("{}{}=", line, flag), flag + " is empty");
  expect_refusal("lolMiner -p a.example:1 -u A --socks5=", "--socks5 is empty");
  EXPECT_THROW(read_invocation({"demo", "--coin", " "}), UsageError);
  EXPECT_EQ(pools(line + "--pass= --worker= --rig-id=")[0],
            (PoolSettings{.address = {"a.example", 3333}, .user = "alice", .password = ""}));
}

TEST_F(Mistakes, AnEmptyTokenIsRefused) {
  EXPECT_THROW(read_invocation({"demo", "--http-access-token", ""}), UsageError);
  expect_refusal("demo --http-access-token= --http-port 1", "access-token is empty");
  expect_refusal("demo --http-access-token --http-no-restricted", "has no value");
  write(R"({"donate-level": 0, "http": {"port": 4444, "access-token": ""}})");
  expect_refusal("demo", "access-token is empty");
  write("{}");
  test::set_variable("SLUICE_HTTP_ACCESS_TOKEN", "");
  if (!std::getenv("SLUICE_HTTP_ACCESS_TOKEN")) return;  // Windows has no empty variables.
  expect_refusal("demo --http-port 1", "access-token is empty");
}

TEST_F(Mistakes, WhatIsPlainlyMeantIsDone) {
  EXPECT_EQ(run(line + "--pause-on-battery 30").config.devices.pause_on_battery, 30U);
  EXPECT_EQ(run("--pause-on-battery mine " + line).config.devices.pause_on_battery, 100U);
  write(R"({"http": {"port": 4444}})");
  EXPECT_TRUE(run(line).config.http.enabled);
  write(R"({"http": {"port": 4444, "enabled": false}})");
  EXPECT_FALSE(run(line).config.http.enabled);
  expect_file_refusal(R"({"pause_temp": 70})", "pause_temp: belongs in an entry of \"gpus\"");
}

TEST_F(Mistakes, AFlagThatWinsOverTheFileSaysSo) {
  write(R"({"retries": 2, "gpus": [{"index": 1, "pause_temp": 70}, {"algo": "etchash", "worksize": 64}]})");
  EXPECT_EQ(run(line + "--pause-temp 85").config.devices.for_gpu({1}, *v1).pause_temp, 85U);
  expect_said(line + "--pause-temp 85", "lifts the file's pause_temp for GPU 1 from 70 to 85");
  expect_said(line + "--pause-temp _,80", "from 70 to 80");
  EXPECT_EQ(said(line + "--pause-temp 80,60").find("lifts"), std::string::npos);
  EXPECT_EQ(run(line + "-r 3 --pause-temp 60 --timeout 4").overridden,
            (std::vector<std::string>{"gpus.pause_temp (by --pause-temp)", "retries (by --retries)"}));
  expect_said(line + "--coin RVN", "entries for etchash, which no pool mines");
}

TEST_F(Mistakes, SluicesKeysHoldInAnyFile) {
  for (const std::string stray : {R"("threads": 2)", R"("cache": true)", R"("api": {})", R"("title": "a")"}) {
    write("{" + stray + R"(, "timeout": 7, "devices": [1], "gpus": [{"index": 1, "pause_temp": 70}],
          "pools": [{"url": "a.example", "user": "A", "tls-verify": true}]})");
    const Config config = run("").config;
    EXPECT_EQ(config.network.timeout, Seconds(7));
    EXPECT_EQ(to_text(config.devices.selected), "1");
    EXPECT_EQ(config.devices.for_gpu({1}, *v1).pause_temp, 70U);
    EXPECT_TRUE(config.network.pools[0].tls.is_on());
  }
  expect_file_refusal(R"({"kernel": "plain", "gpus": []})", "gpus: is sluice's, but other keys");
}

TEST_F(Mistakes, AnotherMinersFileIsAsStrictAboutSlips) {
  for (const std::string member : {R"("TLS": true)", R"("tls_fingerprint": "a")", R"("Socks5": "a:1")"}) {
    for (const std::string miner : {R"("donate-level": 1)", R"("queue": "1")"}) {
      write(fmt::format(R"({{{}, "pools": [{{"url": "a.example", "user": "A", {}}}]}})", miner, member));
      expect_refusal("", "unknown key; did you mean");
    }
  }
  expect_file_refusal(R"({"cpu": false, "http": {"access_token": "a"}})", "http.access_token: unknown key");
  expect_file_refusal(R"({"queue": "1", "temp_cutoff": "80"})", "temp_cutoff: unknown key");
  expect_file_refusal(R"({"cpu": false, "pools": [{"user": "old", "user": "new"}]})",
                      "pools[0].user: this key is given twice");
}

TEST_F(Mistakes, AnImportKeepsWhatTheOtherMinerWouldHaveDone) {
  write(R"({"opencl": {"enabled": true, "platform": 0, "*": [{"index": 0, "intensity": 256}]}})");
  const DeviceSettings devices = run("bench").config.devices;
  EXPECT_EQ(devices.for_device({0}, *find_algorithm("cn/r")).intensity, 256U);
  for (const char* lacking : {"etchash", "sha256d", "lyra2v2-webchain", "cn/gpu"}) {
    EXPECT_EQ(devices.for_device({0}, *find_algorithm(lacking)), KernelSettings{}) << lacking;
    EXPECT_TRUE(devices.is_enabled({0}, *find_algorithm(lacking))) << lacking;
  }
  write(R"({"queue": "1", "pools": [{"url": "a.example", "user": "A", "pass": ""}]})");
  EXPECT_EQ(pools("")[0].password, "");
}

}  // namespace
}  // namespace sluice
