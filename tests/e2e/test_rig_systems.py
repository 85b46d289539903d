"""The scripts for HiveOS and mmpOS, called as those systems call them."""
import json
import os
import shutil
import socket
import subprocess

from harness import ROOT, SLUICE, WALLET, Miner
from machine import CheapMachineTest

HWMON = "sys/bus/pci/devices/fa4e:03:00.0/hwmon/hwmon4/"


class RigSystemTest(CheapMachineTest):
    def setUp(self):
        super().setUp()
        self.need("curl", "jq")
        for path in [*ROOT.glob("packaging/hiveos/*.sh"), *ROOT.glob("packaging/mmpos/*.sh")]:
            shutil.copy(path, self.folder)
        os.symlink(SLUICE, self.folder / "sluice")
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]

    def bash(self, script):
        return subprocess.run(["bash", "-c", script], cwd=self.folder, env=self.env, capture_output=True,
                              text=True)

    def launch(self, script, *arguments):
        miner = Miner(["bash", script, *map(str, arguments)], self.folder, self.env)
        self.addCleanup(miner.close)
        return miner


class HiveOs(RigSystemTest):
    def fill_in(self, extra, url="a.example:1 b.example:2", algo="sha256d"):
        self.write("h-manifest.conf", f"CUSTOM_CONFIG_FILENAME={self.folder}/hiveos.json\n"
                   f"CUSTOM_LOG_BASENAME={self.folder}/log\nSLUICE_API_PORT={self.port}\n")
        self.env.update(CUSTOM_URL=url, CUSTOM_TEMPLATE=WALLET + ".shed", CUSTOM_PASS="c=BTC",
                        CUSTOM_ALGO=algo, CUSTOM_USER_CONFIG=extra)
        self.assertEqual(self.bash("source h-manifest.conf; source h-config.sh").stderr, "")

    def settings(self, extra, **sheet):
        """What the miner would run with."""
        (self.folder / "sluice").unlink()
        self.write("sluice", f'#!/bin/sh\nexec {SLUICE} --dry-run "$@"\n').chmod(0o755)
        self.fill_in(extra, **sheet)
        result = self.bash("bash h-run.sh")
        self.assertEqual(result.returncode, 0, result.stderr)
        return json.loads(result.stdout)

    def stats(self):
        return json.loads(self.bash('source h-stats.sh; echo "[$khs, $stats]"').stdout)

    def test_extra_text_in_each_form_adds_its_backup_and_sets_the_gpus(self):
        members = ('"pools": [{"url": "c.example:3", "user": "W"}],  // A comment.\n'
                   '"gpus": [{"index": "all", "fan": 70}]')
        for extra in "--fan 70\r\n-o c.example:3 -u W", "--url=c.example:3 -u 'W' --fan 70", members, \
                f" {{{members}\n}}":
            with self.subTest(extra):
                settings = self.settings(extra)
                self.assertEqual([(it["url"], it["user"], it.get("pass", "x")) for it in settings["pools"]],
                                 [("a.example:1", WALLET + ".shed", "c=BTC"),
                                  ("b.example:2", WALLET + ".shed", "c=BTC"), ("c.example:3", "W", "x")])
                self.assertEqual([gpu["fan"] for gpu in settings["gpus"]], [70])
                self.assertEqual(settings["algo"], "sha256d")

    def test_extra_text_may_be_another_miners_and_the_sheets_pools_stay(self):
        sheet = [(url, WALLET + ".shed", False) for url in ("a.example:1", "b.example:2")]
        for extra, key, value, backups in [
                ("--cclk 1500", "core_clock", 1500, []),
                ("--as lolminer --pl 200", "power_limit", 200, []),
                ("--fan t:65", "fan_target", 65, []),
                ("--pl 150 -p c.example:3 -u W --tls on", "power_limit", 150, [("c.example:3", "W", True)]),
                ("--pool c.example:3 --wallet W --gpu-fan0 70", "fan", 70, [("c.example:3", "W", False)])]:
            with self.subTest(extra):
                settings = self.settings(extra)
                self.assertEqual([(it["url"], it["user"], it["tls"]) for it in settings["pools"]],
                                 sheet + backups)
                self.assertEqual([gpu[key] for gpu in settings["gpus"]], [value])

    def test_a_coin_or_an_algorithm_is_passed_on(self):
        self.assertEqual(self.settings("", algo="etchash")["algo"], "etchash")
        self.assertIn("ETC", json.dumps(self.settings("--coin ETC", algo="")).upper())

    def test_an_open_quote_is_refused(self):
        self.fill_in("--pass 'x --power-limit 100")
        self.assertIn("is not closed", self.bash("bash h-run.sh").stderr)

    def test_it_reports_each_gpu_through_a_token_and_zero_once_the_miner_is_gone(self):
        self.steer_pocl(POCL_DEVICES="pthread pthread")
        for name, value in dict(temp1_input=61000, temp3_label="mem", temp3_input=72000, pwm1=102).items():
            self.replace(HWMON + name, value)
        pool = self.start_pool()
        flags = " ".join(self.shim(devices="pci-card,pci-card", lose_after=1, lose_second=1))
        self.fill_in(f"--http-access-token 'se same' {flags}", pool.url)
        miner = self.launch("h-run.sh")
        self.wait_until(lambda: self.stats()[0] > 0 and self.stats()[1]["ar"][0] > 0, "a rate")
        khs, stats = self.stats()
        self.assertAlmostEqual(khs * 1000 / stats["hs"][0], 1, places=0)
        self.assertEqual([stats[key] for key in ("bus_numbers", "temp", "mtemp", "fan", "algo")],
                         [[3, 4], [61, None], [72, None], [40, None], "sha256d"])
        self.assertEqual(stats["hs"][1], 0)
        self.assertEqual((self.folder / "api.address").stat().st_mode & 0o077, 0)
        self.assertEqual(miner.stop(), 0)
        self.assertEqual(self.stats(), [0, None])

    def test_a_second_coin_stands_beside_the_first_and_each_gpu_counts_once(self):
        def group(algo, dual, rates):
            threads = [{"index": gpu, "bus_id": f"0{gpu + 1}:00.0", "hashrate": [rate], "accepted": 2,
                        "rejected": 0, "wrong": 0, "health": None if dual else {"power": 100 + gpu}}
                       for gpu, rate in rates.items()]
            return ({"algo": algo, "hashrate": {"total": [sum(rates.values())]},
                     "connection": {"accepted": 2 * len(rates), "rejected": 0}},
                    {"algo": algo, "dual": dual, "threads": threads})

        groups, backends = zip(group("xelishashv3", False, {0: 9000, 2: 8000}),
                               group("quantus", False, {1: 500000}), group("quantus", True, {0: 300000}))
        self.write("summary", {**groups[0], "groups": groups})
        self.write("backends", backends)
        self.write("api.address", "127.0.0.1\n1\n\n")
        self.install("curl", 'for last; do :; done; cat "${last##*/}"')
        khs, stats = self.stats()
        self.assertEqual((khs, stats["power"]), (17, [100, 101, 102]))
        for suffix, values in ("", ["xelishashv3", [9000, 0, 8000], 17, [4, 0], [1, 2, 3]]), \
                ("2", ["quantus", [300000, 500000, 0], 800, [4, 0], [1, 2, 3]]):
            keys = "algo", "hs", "total_khs", "ar", "bus_numbers"
            self.assertEqual([stats[key + suffix] for key in keys], values)
        self.assertEqual(json.loads(self.bash("./mmp-stats.sh 3 log").stdout)["hash"], [9000, 500000, 8000])

    def test_extra_text_may_add_a_second_coin(self):
        for extra in "-o q.example:3 -u Q --coin QTC --dual", \
                "--dual-algo quantus --url2 q.example:3 --user2 Q":
            with self.subTest(extra):
                pools = self.settings(extra, url="a.example:1", algo="xelishashv3")["pools"]
                self.assertEqual([(it["algo"], it["user"], it["dual"]) for it in pools],
                                 [("xelishashv3", WALLET + ".shed", False), ("quantus", "Q", True)])

    def test_half_an_answer_is_no_rate(self):
        self.write("api.address", "127.0.0.1\n1\n\n")
        for route in "summary", "backends":
            self.install("curl", f'case "$*" in *{route}) exit 22 ;; esac; echo \'[{{"threads": []}}]\'')
            self.assertEqual(self.stats(), [0, None])


class MmpOs(RigSystemTest):
    def test_an_api_port_that_is_zero_or_empty_means_the_default(self):
        for port in "0", "''", "":
            with self.subTest(port):
                result = self.bash("./mmp-launch.sh --coin BTC --pool a.example:1 --user W --password x "
                                   f"--api-port {port} --cclk 1500 --dry-run")
                self.assertEqual(json.loads(result.stdout)["http"]["port"], 45380)

    def test_it_earns_and_reports(self):
        pool = self.start_pool()
        self.launch("mmp-launch.sh", "--coin", "BTC", "--pool", pool.url,
                    "--user", "1BitcoinEaterAddressDontSendf59kuE.shed",
                    "--password", "x", "--api-port", self.port, *self.shim(devices="pci-card"))
        self.earn(pool, count=2)

        def stats():
            return json.loads(self.bash("./mmp-stats.sh 1 log").stdout)

        self.wait_until(lambda: stats()["hash"][0] > 0 and stats()["air"][0] > 0, "a rate")
        now = stats()
        self.assertEqual((now["busid"], now["units"], now["miner_name"]), ([3], "hs", "sluice"))
        self.assertEqual(now["air"], [now["shares"]["accepted"][0], 0, 0])
