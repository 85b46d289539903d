#include "config/import/flag_table.h"

#include "config/import/files.h"

namespace sluice::config {

std::vector<const ImportedFlag*> rows_for(const ImportedMiner& miner, std::string_view name) {
  using enum ImportedFlag::Takes;
  using enum ImportedFlag::Action;
  // The columns of names: XMRig, xmr-stak and cgminer together; T-Rex; Rigel; lolMiner; SRBMiner.
  // clang-format off
  static constexpr auto table = std::to_array<ImportedFlag>({
      // What to mine
      {"--algo", {"", "-a --algo", "-a --algorithm", "-a --algo", "-a --algorithm --algorithm-gpu"}, value, algorithm},
      {"--coin", {"", "--coin", "--coin", "-c --coin"}, value, algorithm},
      {"--algo", {"--currency"}, value, rename, xmr_stak_coins},
      {"sluice mines only on GPUs, so remove the CPU's algorithm and its pool",
       {"", "", "", "", "--algorithm-cpu"}, value, reject},

      // Pools
      {"--url", {"--pool --tls-url", "-o --url", "-o --url", "-p --pool", "-o --pool"}},
      {"--user", {"--wallet", "-u --user", "-u --username", "-u --user", "-u --wallet"}},
      {"--pass", {"--password", "-p --pass", "-p --password", "--pass", "-p --password"}},
      {"--worker", {"", "-w --worker", "-w --worker", "--worker", "--worker"}},
      {"--rig-id", {"--rigid"}},
      {"--tls", {"--tls-url"}, nothing},
      {"--tls", {"", "", "", "--tls", "--tls"}, on_or_off},
      {"--no-tls-verify", {"", "--no-strict-ssl", "--no-strict-ssl"}, nothing},
      {"--dialect", {"", "", "", "--ethstratum"}, choice, rename, "ethproxy=eth-proxy ethv1=ethereum-stratum"},
      {"--dialect", {"", "", "", "", "--esm"}, choice, rename, "0=eth-proxy 1=ethereum-stratum 2=ethereum-stratum"},
      {"--nicehash", {"--use-nicehash", "", "", "", "--nicehash"}, on_or_off},
      {"--proxy", {"", "--proxy", "--proxy", "--socks5", "--proxy"}},
      {"--retry-pause", {"", "", "", "", "--retry-time"}, value, rename, "0="},
      {"--retries", {"", "", "", "", "--give-up-limit"}, value, rename, "0="},
      {"--timeout", {"", "-T"}},

      // The second coin
      {"--algo", {"", "--dual-algo", "", "--dualmode"}, value, algorithm, "", 1},
      {"--url", {"", "--url2", "", "--dualpool"}, value, rename, "", 1},
      {"--user", {"", "--user2", "", "--dualuser"}, value, rename, "", 1},
      {"--pass", {"", "--pass2", "", "--dualpass"}, value, rename, "", 1},
      {"--worker", {"", "--worker2", "", "--dualworker"}, value, rename, "", 1},
      {"--devices", {"", "", "", "--dualdevices"}, value, gpu_selection, "", 1},
      {"dual-mode", {"", "--dual-algo-mode", "--dual-mode"}, value, drop},
      {"", {"", "", "", "--dualfactor --maxdualimpact", "--gpu-dual-max-loss"}, value, drop_with_notice},

      // Which GPUs mine
      {"--devices", {"-d --device --opencl-devices --cuda-devices --amdGpus", "-d --devices", "-d --devices",
                     "--devices", "--gpu-id"}, value, gpu_selection},
      {"enabled", {"", "", "", "", "--disable-gpu-amd --disable-gpu-nvidia --disable-gpu-intel"}, nothing, gpu_selection},
      {"--opencl-platform", {"--openCLVendor --gpu-platform"}},
      {"--opencl-no-cache", {"--no-cache --noAMDCache"}, nothing},

      // Overclocking, fans and temperature limits. Zero means "off", and Rigel's X "as the driver likes".
      {"--power-limit", {"", "--pl"}, value, power_limit, "0="},
      {"--power-limit", {"", "", "--pl", "--pl", "--gpu-plimit --gpu-plimit0"}, value, rename, "0="},
      {"--core-offset", {"", "--cclock", "--cclock", "--coff", "--gpu-coffset --gpu-coffset0"}},
      {"--memory-offset", {"", "--mclock", "--mclock", "--moff", "--gpu-moffset --gpu-moffset0"}},
      {"--core-clock", {"", "--lock-cclock", "--lock-cclock", "--cclk", "--gpu-cclock --gpu-cclock0"}, value, rename, "0= x="},
      {"--memory-clock", {"", "", "--lock-mclock", "--mclk", "--gpu-mclock --gpu-mclock0"}, value, rename, "0= x="},
      {"--fan", {"", "--fan", "--fan-control", "--fan", "--gpu-fan --gpu-fan0"}, value, fan, "0= x="},
      {"--pause-temp", {"", "--temperature-limit", "", "--tstop", "--gpu-off-temperature"}, value, rename, "0="},
      {"--resume-temp", {"", "--temperature-start", "", "--tstart"}, value, rename, "0="},
      {"--pause-temp", {"", "", "--temp-limit"}, value, temperature_ranges, "0="},
      {"sensor", {"", "", "", "--tmode"}, choice, drop, "edge= memory="},
      {"temp-cutoff", {"--temp-cutoff"}, value, cgminer_key},
      {"", {"--gpu-engine --gpu-memclock --gpu-fan --gpu-vddc --gpu-powertune --temp-target --temp-overheat",
            "--cv --lock-cv --mt", "--mt"}, value, drop_with_warning},
      {"", {"--auto-fan --auto-gpu"}, nothing, drop_with_warning},

      // Kernel tuning
      {"intensity", {"-I"}, value, cgminer_key},
      {"worksize", {"-w"}, value, cgminer_key},
      {"gpu-threads", {"-g --gpu-threads"}, value, cgminer_key},
      {"index", {"--opencl-devices"}, value, xmrig_amd_list},
      {"launch", {"--opencl-launch"}, value, xmrig_amd_list},
      {"strided_index", {"--opencl-strided-index"}, value, xmrig_amd_list},
      {"mem_chunk", {"--opencl-mem-chunk"}, value, xmrig_amd_list},

      // The API, the log and the watchdog.
      {"--http-port", {"--api-port -i --httpd"}, value, rename, "0="},
      {"--http-port", {"", "--api-bind-http", "--api-bind", "--apiport", "--api-port"}, value, api_address},
      {"--http-port=21550", {"", "", "", "", "--api-enable"}, nothing},
      {"--http-host", {"", "", "", "--apihost"}},
      {"--http-access-token", {"--api-access-token"}},
      {"--http-no-restricted", {"--api-no-restricted"}, nothing},
      {"--log-file", {"", "-l --log-path", "-l --log-file", "--logfile", "--log-file"}},
      {"--log-file=sluice.log", {"", "", "", "--log"}, on_or_off},
      {"--print-time", {"--h-print-time", "--gpu-report-interval", "--stats-interval", "--longstats"}, value, rename, "x=0"},
      {"--no-color", {"-T --text-only", "", "--no-colour", "--nocolor"}, on_or_off},
      {"--verbose", {"-D --debug -P --protocol-dump"}, nothing},
      {"--time-limit", {"", "--time-limit"}, value, rename, "0="},
      {"--on-gpu-failure", {"", "", "", "--watchdog"}, choice, rename, "exit=exit script=exit off=continue"},
      {"--gpu-failure-status", {"", "", "", "--watchdog"}, choice, rename, "exit=42 script= off="},

      // Commands and files
      {"devices", {"--print-platforms -n --ndevs", "--devices-info", "--list-devices", "--list-devices",
                   "--list-devices"}, nothing},
      {"--version", {"", "", "", "-v"}, nothing},
      {"for a benchmark, run sluice bench", {"", "-B"}, nothing, reject},
      {"--config", {"-C --poolconf --amd --nvidia"}},
      {"sluice does not read this miner's config files; give the settings as flags", {"", "", "", "--json"}, value, reject},

      // What sluice does anyway
      {"", {"--opencl --cuda --no-cpu --sni --noCPU --failover-only", "", "", "", "--disable-cpu --gpu-reset-oc"}, nothing, drop},
      {"", {"", "", "", "--keepalive --devicesbypcie", "--keepalive"}, on_or_off, drop},

      // What only the other miner's kernels, CPU mining and screen need
      {"", {"--opencl-comp-mode --opencl-affinity --opencl-unroll --donate-level --donate-over-proxy -t -v --av "
            "--health-print-time --cpu-affinity --cpu-priority --cpu-max-threads-hint --cpu-memory-pool --asm "
            "--max-cpu-usage --randomx-mode --randomx-init --randomx-wrmsr --cuda-loader --cuda-bfactor-hint "
            "--cuda-bsleep-hint --title --dns-ttl --pause-on-active -s --scan-time --queue --expiry",
            "-i --intensity --kernel -N --lhr-tune --dag-build-mode --api-bind-telnet --cpu-priority",
            "--kernel --dag-reset-mclock --hashrate-avg",
            "--lhrtune --shortstats --digits --connectattempts --dns-over-https",
            "--gpu-intensity --api-rig-name --log-file-mode"}, value, drop_with_notice},
      {"", {"--cpu-no-yield --no-huge-pages --huge-pages-jit --safe --randomx-1gb-pages --randomx-no-numa "
            "--randomx-no-rdmsr --no-nvml --no-dmi --no-title --dns-ipv6 --api-ipv6 -4 --ipv4 -6 --ipv6 "
            "--noNVIDIA -q --quiet --api-listen",
            "--no-watchdog --no-sni --no-new-block-info --validate-shares -q --quiet",
            "--no-watchdog --no-tui --cpu-check --log-network --long-timestamps",
            "",
            "--extended-log --disable-worker-watchdog --autotune-no-load --disable-startup-monitor"},
       nothing, drop_with_notice},
      {"", {"", "", "", "--disable-dag-verify"}, on_or_off, drop_with_notice},
  });
  // clang-format on
  std::vector<const ImportedFlag*> rows;
  for (const ImportedFlag& row : table) {
    if (is_one_of(name, row.names.at(miner.column))) rows.push_back(&row);
  }
  return rows;
}

}  // namespace sluice::config
