"""The files and flags of XMRig, xmrig-amd, webchain-miner, xmr-stak and cgminer."""
import itertools
import json
from pathlib import Path

from harness import POCL, ROOT, SluiceTest

SAMPLES = ROOT / "tests/configs"
POOL = "-o", "pool.example:3333", "-u", "alice"


class OtherMinerTest(SluiceTest):
    def convert(self, *flags):
        """Also checks that the converted file means the same."""
        result = self.run_sluice("--dry-run", *flags)
        self.log = result.stderr
        self.assertEqual(self.run_sluice("--dry-run", "-c",
                                         self.write("converted.json", result.stdout)).stdout,
                         result.stdout)
        return json.loads(result.stdout)

    def convert_file(self, content, *flags):
        return self.convert("-c", self.write("theirs.json", content), *flags)

    @staticmethod
    def gpus(config, *keys):
        return [tuple(gpu[key] for key in keys) for gpu in config["gpus"]
                if gpu["algo"] in (None, config["algo"])]


class Files(OtherMinerTest):
    def test_each_sample_means_what_is_expected(self):
        for case in json.loads((SAMPLES / "expected.json").read_text())["cases"]:
            for files in itertools.permutations(case["files"]):
                with self.subTest(files):
                    self.check(self.convert(*[f"--config={SAMPLES / name}" for name in files]), case)

    def check(self, config, case):
        self.assertEqual(config["algo"], case["algo"])
        self.assertEqual(config["http"]["port"] if config["http"]["enabled"] else None, case["api_port"])
        self.assertEqual(len(config["pools"]), len(case["pools"]))
        names = {"rig_id": "rig-id", "worker": "worker-id", "keepalive_s": "keepalive",
                 "tls_sha256": "tls-fingerprint"}
        for ours, theirs in zip(config["pools"], case["pools"]):
            ours["host"], port = ours["url"].split(":")
            ours["port"] = int(port)
            self.assertEqual({key: ours[names.get(key, key)] for key in theirs}, theirs)
        gpus = [(index, intensity, worksize, threads or 1) for index, intensity, worksize, threads
                in self.gpus(config, "index", "intensity", "worksize", "threads") if index != "all"]
        self.assertEqual(gpus, [tuple(gpu.values()) for gpu in case["gpus"] or []])

    def test_what_does_not_apply_is_said(self):
        self.convert("-c", SAMPLES / "cgminer.conf")
        self.assertIn("do not apply to sluice: expiry, queue, scan-time\n", self.log)
        self.assertRegex(self.log, "warning: .*do not protect your GPUs: gpu-engine, gpu-fan")
        self.assertIn("--ignore-imported-tuning", self.log)
        self.convert_file({"cpu": {"enabled": True}, "pools": [{"url": "pool.example", "user": "a"}]})
        self.assertRegex(self.log, 'warning: the "cpu" section')

    def test_imported_tuning_can_be_ignored(self):
        config = self.convert("-c", SAMPLES / "xmrig6.json", "--ignore-imported-tuning")
        self.assertEqual(self.gpus(config, "index", "intensity", "threads"), [(0, None, None)])

    def test_xmrigs_profiles_are_looked_up_as_there(self):
        for algo, intensity in ("cn/half", 64), ("cn/1", 128), ("cn/0", 128):
            config = self.convert("-c", SAMPLES / "xmrig6.json", "-a", algo)
            self.assertEqual(self.gpus(config, "intensity"), [(intensity,)])
        config = self.convert_file({"opencl": {"enabled": True, "cn-heavy": False, "cn-pico": "mine",
                                               "mine": [{"index": 1}]},
                                    "cuda": {"enabled": True,
                                             "*": [{"index": 2, "threads": 32, "blocks": 60}]}},
                                   *POOL, "-a", "cn-pico")
        self.assertEqual(self.gpus(config, "platform", "index", "threads"),
                         [("AMD", 1, None), ("NVIDIA", 2, None)])
        self.assertIn("cn-heavy/xhv", [gpu["algo"] for gpu in config["gpus"] if not gpu["enabled"]])

    def test_xmrig_amds_variants(self):
        for family, variant, algo, automatic in (
                ("cryptonight", -1, "cn/1", "auto"), ("cryptonight", 0, "cn/0", None),
                ("cryptonight", "!msr", "cn/fast", None), ("cryptonight-lite", None, "cn-lite/1", None),
                ("cryptonight-heavy", "xhv", "cn-heavy/xhv", None),
                ("cryptonight-pico", "trtl", "cn-pico", None)):
            pool = {"url": "pool.example", "user": "a", "variant": variant}
            [pool] = self.convert_file({"algo": family, "threads": None, "pools": [pool]})["pools"]
            self.assertEqual((pool["algo"], pool["variant"]), (algo, automatic))

    def test_cgminers_lists_quotas_proxies_and_includes(self):
        self.write("more.conf", {"pools": [{"url": "http://b.example:8332", "user": "b"}], "log": "7"})
        config = self.convert_file({
            "pools": [{"quota": "2;socks5:127.0.0.1:9050|stratum+tcp://a.example:3333/#xnsub", "user": "a"}],
            "intensity": "d,-1", "kernel": "phatk,poclbm", "temp-cutoff": "90,80", "device": "0-1",
            "include": "more.conf"})
        self.assertEqual([(pool["url"], pool["socks5"]) for pool in config["pools"]],
                         [("a.example:3333", "127.0.0.1:9050"), ("b.example:8332", None)])
        self.assertEqual(self.gpus(config, "intensity", "kernel", "pause_temp"),
                         [(None, "phatk", 90), (16384, "poclbm", 80)])
        self.assertEqual((config["devices"], config["print-time"]), (["*/0", "*/1"], 7))

    def test_what_cannot_be_honoured_is_refused_by_its_own_name(self):
        for content, words in (
                ({"socks-proxy": "127.0.0.1:1080"}, "socks-proxy: that is SOCKS4"),
                ({"scrypt": True}, "scrypt"), ({"intensity": "20"}, "intensity: expected cgminer's exponent"),
                ({"include": "theirs.json"}, "8 deep"),
                ({"cpu": False, "pools": [{"url": "a.example", "user": "a", "coin": "monero"}]}, "RandomX"),
                ('"pool_list": [{"pool_address": "a b"}],', r"pool_list\[0\].pool_address"),
                ('\ufeff// x\r\n"call_timeout" 10,', "line 2, column 16")):
            result = self.run_sluice("--dry-run", "-c", self.write("theirs.json", content), status=2)
            self.assertRegex(result.stderr, words)

    def test_indexes_count_within_their_platform_and_only_listed_gpus_mine(self):
        self.steer_pocl(POCL_DEVICES="pthread pthread")
        self.use_icds(*2 * [Path(POCL).read_text()])
        self.write("amd.txt", '"gpu_threads_conf": [{"index": 1, "intensity": 64}], "platform_index": 1,')
        result = self.run_sluice("self-test", "-a", "sha256d", "-c", "amd.txt")
        self.assertRegex(result.stdout, r"\AGPU 3: sha256d passed.*\n\Z")


class Flags(OtherMinerTest):
    def test_xmrigs(self):
        config = self.convert(*POOL, "--opencl", "--no-cpu", "--donate-level=1", "-t", 4, "-B", "-S", "-k",
                              "--print-time", 9, "-a", "cryptonight", "--variant", 2, "--api-port", 4444,
                              "--opencl-devices", "0,0,2", "--opencl-launch", "896x8,896x8,512x16")
        self.assertEqual([config[key] for key in ("algo", "background", "syslog", "print-time")],
                         ["cn/2", True, True, 9])
        self.assertEqual(self.gpus(config, "index", "intensity", "threads"), [(0, 896, 2), (2, 512, None)])
        self.assertTrue(config["http"]["enabled"])
        self.assertIn("do not apply to sluice: --donate-level, -t", self.log)

    def test_cgminers(self):
        config = self.convert(*POOL, "-I", "9,-1", "-w", 128, "-g", 1, "-d", "0,1")
        self.assertEqual(config["algo"], "sha256d")
        self.assertEqual(self.gpus(config, "index", "intensity", "worksize")[:2],
                         [(0, 2**24, 128), (1, 2**14, 128)])

    def test_clashes_are_explained(self):
        for flags, advice in ((("-k", "phatk"), "--kernel"), (("-r", "shed"), "--rig-id"),
                              (("-v",), "--verbose"), (("-l", 5), "--print-time"),
                              (("-O", "pool.example:3333"), "xmr-stak"),
                              (("-I", 1024), "--intensity")):
            self.assertIn(advice, self.run_sluice("--dry-run", *POOL, *flags, status=2).stderr)
