"""Dual mining, at two pools that each verify every share."""
import json
import os

from pool_test import PoolTest
from pools import bitcoin, quantus, xelis
from terminal import Terminal

XEL = "xel:ys4peuzztwl67rzhsdu0yxfzwcfmgt85uu53hycpeeary7n8qvysqmxznt0"
QTC = "qzjsiKLbNdNkrNQhJfXjvvHY2Lao8LMGqHdNnGGqaURWKTLkP"
QUICK = "--dual-intensity", 1, "--intensity", 2, "--retry-pause", 0.05


class DualMining(PoolTest):
    def setUp(self):
        super().setUp()
        self.xel = self.start_pool(xelis.make_job(difficulty=20), xelis.XelisPool)
        self.qtc = self.start_pool(quantus.make_job(difficulty=2000), quantus.QuantusPool)

    def test_each_coin_has_its_own_shares_reports_and_failover(self):
        backup = self.start_pool(quantus.make_job(difficulty=2000), quantus.QuantusPool)
        miner = self.start("-o", self.xel.url, "-u", XEL, "--coin", "XEL", "-o", self.qtc.url, "-u", QTC,
                           "--coin", "QTC", "--dual", "-o", backup.url, "--dual", "--http-port", 0, *QUICK)
        self.earn(self.xel)
        self.earn(self.qtc)
        status = self.wait_for_status(lambda now: all(it["results"]["shares_good"] for it in now["groups"]))
        self.assertEqual([(it["algo"], it["dual"], it["gpus"], it["connection"]["pool"])
                          for it in status["groups"]],
                         [("xelishashv3", False, [0], self.xel.url), ("quantus", True, [0], self.qtc.url)])
        report = self.run_sluice("status").stdout
        self.assertEqual(report.count("total:"), 1)
        self.assertIn("dual: total of quantus: ", report)
        metrics = miner.ask_api("metrics")
        self.assertEqual(metrics.count("\nsluice_gpu_up{"), 1)
        for labels in 'group="1",algo="xelishashv3"', 'group="dual",algo="quantus"':
            self.assertRegex(metrics, rf"\nsluice_gpu_accepted_shares_total{{.*{labels}}} [1-9]")

        self.qtc.stop()
        self.earn(backup)
        self.assertEqual(backup.requests("login")[0]["params"]["login"], QTC)
        self.assertEqual(len(self.xel.connections), 1)
        self.xel.stop()
        self.wait_for_status(lambda now: now["connection"]["job"] is None)
        self.earn(backup, backup.push_job(quantus.make_job(difficulty=40000)))
        backup.stop()
        self.xel.start()
        self.earn(self.xel, self.xel.push_job(xelis.make_job(difficulty=20)))
        events = {it["event"] for it in self.wait_for_job()["events"]}
        self.assertEqual(events - {"pool-down", "pool-up"}, {"backup"})

    def test_the_dual_pool_is_not_blamed_while_a_main_backup_is_in_no_pair(self):
        sha = self.start_pool(kind=bitcoin.BitcoinPool)
        backup = self.start_pool(kind=quantus.QuantusPool)
        self.xel.stop()
        miner = self.start("-o", self.xel.url, "-u", XEL, "--coin", "XEL", "-o", sha.url, "-u", "me",
                           "--coin", "BTC", "-o", self.qtc.url, "-u", QTC, "--dual",
                           "-o", backup.url, "--dual", "--dual-intensity", 1)
        self.earn(sha)
        # A pool whose jobs no GPU can mine is left after 2 s.
        status = self.wait_for_status(lambda now: now["groups"][1]["time"]["paused"] > 2.5)
        self.assertEqual(status["groups"][1]["connection"]["pool"], self.qtc.url)
        self.assertEqual((backup.connections, miner.matches("no GPU can mine")), ([], []))

    def test_a_reload_adds_moves_and_removes_the_second_coin(self):
        self.steer_pocl(POCL_DEVICES="pthread pthread")

        def configure(main_gpus, dual_gpus, layout):
            pools = [{"url": self.xel.url, "user": XEL, "coin": "XEL", "devices": main_gpus},
                     {"url": self.qtc.url, "user": QTC, "dual": True, "devices": dual_gpus or None,
                      "enabled": bool(dual_gpus)}]
            os.replace(self.write("draft", {"pools": pools}), self.folder / "config.json")
            if layout:
                self.wait_for_status(lambda now: layout == [(it["algo"], it["dual"], it["gpus"])
                                                            for it in now.get("groups", [now])])

        configure([0], [], None)
        self.start(*QUICK)
        self.earn(self.xel)
        configure([0], [0], [("xelishashv3", False, [0]), ("quantus", True, [0])])
        self.earn(self.qtc)
        configure([0], [1], [("xelishashv3", False, [0]), ("quantus", False, [1])])
        self.earn(self.qtc, self.qtc.push_job(quantus.make_job(difficulty=40000)))
        configure([0], [], [("xelishashv3", False, [0])])
        self.earn(self.xel)
        self.assertEqual(len(self.xel.connections), 1)

    def test_a_gpu_whose_main_coin_is_in_no_pair_is_refused(self):
        self.steer_pocl(POCL_DEVICES="pthread pthread")
        result = self.run_sluice("-o", self.xel.url, "-u", XEL, "--coin", "XEL",
                                 "-o", self.xel.url, "-u", "me", "--coin", "BTC", "--pool-devices", 1,
                                 "-o", self.qtc.url, "-u", QTC, "--dual", "--pool-devices", 1, status=2)
        self.assertRegex(result.stderr, r"GPU 1: quantus cannot be mined beside .*XEL\+QTC")

    def test_setup_asks_for_both_pools_of_a_pair(self):
        self.write("config.json", {"pools": [{"url": "a.example", "user": "me", "coin": "ETC"},
                                             {"url": "b.example", "user": "me", "dual": True}]})
        terminal = Terminal(self, "setup")
        terminal.answer("Replace its main pool", "y\n")
        terminal.answer(r"(?s)XEL\+QTC.*Coin", "btc+qtc\n")
        terminal.answer(r"(?s)cannot mine.*Coin", f"xel+qtc\n{self.xel.url}\n{XEL}\nshed\n")
        terminal.answer("second coin", f"{self.qtc.url}\n{QTC}\n")
        terminal.answer("Start mining", "n\n")
        self.assertEqual(terminal.wait(), 0)
        pools = json.loads(self.run_sluice("--dry-run").stdout)["pools"]
        self.assertEqual([(it["url"], it["coin"], it["user"], it["worker-id"], it["dual"]) for it in pools],
                         [(self.xel.url, "XEL", XEL, "shed", False),
                          (self.qtc.url, "QTC", QTC, "shed", True)])


class PairCommands(PoolTest):
    def test_the_demo_earns_shares_of_each_coin(self):
        result = self.run_sluice("demo", "--coin", "XEL+QTC", "--shares", 2, *QUICK)
        for prefix in r"\] ", "dual: ":
            self.assertRegex(result.stdout, prefix + r"the demo pool recomputed .*: ([2-9]|\d\d+) accepted")

    def test_bench_measures_both_coins(self):
        result = json.loads(self.run_sluice("bench", "-a", "xelishashv3+quantus", "--json", "--seconds", 0.2,
                                            *QUICK[:4]).stdout)
        self.assertEqual((result["algo"], result["dual_algo"]), ("xelishashv3", "quantus"))
        self.assertGreater(result["dual_hashrate"], result["hashrate"])
        self.assertGreater(result["hashrate"], 0)
