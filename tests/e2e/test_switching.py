"""Profit switching, min-profit and the estimated profit. tests/app has the policy's details."""
import json
import os
import time

from harness import BUILD, ROOT, WALLET
from machine import MachineTest
from pools import bitcoin, quantus, xelis
from prices import PriceServer, sheet

NVML = "nvml/fa4e-03-00.0/"
# A price of zero loses at any hashrate, and no step to or from zero counts as absurd.
BTC_PAYS = sheet(BTC=1e-6, QTC=0)
QTC_PAYS = sheet(BTC=0, QTC=1e-5)


class SlowQuantusPool(quantus.QuantusPool):
    """It starts a process to judge each share, and would fall behind at the usual difficulty."""

    @staticmethod
    def make_job():
        return quantus.make_job(difficulty=20000)


class SwitchingTest(MachineTest):
    def setUp(self):
        super().setUp()
        self.btc = self.start_pool(kind=bitcoin.BitcoinPool)
        self.qtc = self.start_pool(kind=SlowQuantusPool)
        self.server = PriceServer(self, {"/p": BTC_PAYS})
        self.settings = {
            "pools": [{"url": self.btc.url, "user": WALLET, "coin": "BTC"},
                      {"url": self.qtc.url, "user": WALLET, "coin": "QTC"}],
            "prices": self.server.url + "/p", "switch": True, "switch-interval": 1, "retry-pause": 0.05,
            "verbose": False, "print-time": 0, "tuning": False}
        self.configure(**self.settings)

    def status(self):
        return json.loads(self.run_sluice("status", "--json").stdout)

    def switches(self):
        return [it["text"] for it in self.status()["events"] if it["event"] == "coin-switch"]

    def await_looks(self, count=2):
        wanted = len(self.server.requests) + count
        self.wait_until(lambda: len(self.server.requests) >= wanted, "a look at the prices")

    def await_measurements(self, count=2):
        stored = self.folder / self.env["XDG_CACHE_HOME"] / "sluice/hashrates.json"
        self.wait_until(lambda: stored.exists() and len(json.loads(stored.read_text())["results"]) == count,
                        "the measurements")

    def move_to(self, pool, prices):
        """A share of a job that is newer than the switch shows where the GPU is."""
        self.server.pages["/p"] = prices
        self.wait_for_status(lambda it: it["connection"]["pool"] == pool.url and "groups" not in it)
        self.earn(pool, pool.push_job())


class Switching(SwitchingTest):
    def test_the_shares_and_the_overclock_follow_the_prices(self):
        self.env["LD_LIBRARY_PATH"] = str(BUILD / "tests/gpus")
        for name, value in json.loads((ROOT / "tests/gpus/geforce.json").read_text()).items():
            self.replace(NVML + name, value)
        self.configure(**self.settings, gpus=[{"index": 0, "algo": "BTC", "core_clock": 1400},
                                              {"index": 0, "algo": "QTC", "core_clock": 1500}])
        self.start(*self.shim(devices="pci-card", slowdown=0))
        self.await_measurements()
        for pool, other, prices, clock in ((self.btc, self.qtc, BTC_PAYS, 1400),
                                           (self.qtc, self.btc, QTC_PAYS, 1500)):
            self.move_to(pool, prices)
            unmined = other.push_job()
            self.earn(pool, pool.push_job(), 2)
            self.assertEqual(other.accepted(unmined), [])
            self.wait_until(lambda: (self.folder / NVML / "core_lock").read_text().strip() == str(clock))
        self.assertRegex(self.switches()[-1], r"from BTC \(.*H/s, \d+ W, revenue 0\.00, .* to QTC \(.* old\)")

        self.qtc.stop()
        self.move_to(self.btc, QTC_PAYS)
        self.qtc.start()
        self.move_to(self.qtc, QTC_PAYS)
        self.assertEqual(len(self.btc.connections), 1)
        self.assertEqual({it.split("\n")[0] for it in self.server.requests}, {"GET /p HTTP/1.1"})
        self.assertNotIn(WALLET, "".join(self.server.requests))

    def test_a_bad_source_causes_a_warning_and_no_switch(self):
        self.configure(**self.settings, timeout=5)
        miner = self.start()
        self.await_measurements()
        self.move_to(self.btc, BTC_PAYS)
        before = self.switches()
        stale = {coin: {**price, "timestamp": time.time() - 7 * 3600} for coin, price in QTC_PAYS.items()}
        for page, warning in ((503, "HTTP status 503"), (json.dumps(QTC_PAYS).encode()[:-1], "not JSON"),
                              (json.dumps(QTC_PAYS).encode() + b" " * 2**20, "larger than"),
                              (sheet(BTC=1e-9, QTC=1), "absurd"), (None, "timed out"), (stale, "are stale")):
            self.server.pages["/p"] = page
            miner.wait_for(f"warning: .*{warning}")
        self.await_looks()
        self.earn(self.btc, self.btc.push_job())
        self.assertEqual(self.switches(), before)

    def test_min_profit_pauses_until_the_prices_rise_or_go_stale(self):
        self.replace("sys/bus/pci/devices/fa4e:03:00.0/hwmon/hwmon4/power1_average", 125 * 10**6)
        self.configure(verbose=False)
        self.replace("prices.json", json.dumps(sheet(BTC=0)))
        miner = self.mine(self.btc, "--coin", "BTC", "--prices", "prices.json", "--power-cost", 0.5,
                          "--min-profit", 0, "--switch-interval", 1, "--http-port", 0, "--no-tuning",
                          *self.shim(devices="pci-card", slowdown=0))
        miner.wait_for("GPU 0: paused: it would earn less than min-profit")
        miner.wait_for(r"estimated profit: -1\.50 a day \(revenue 0\.00, power 1\.50\), by prices from")
        self.replace("prices.json", json.dumps(sheet(BTC=1)))
        miner.wait_for("GPU 0: resumed")
        self.earn(self.btc, self.btc.push_job())
        profit = self.wait_for_status(lambda it: it["profit"]["revenue"] > 0, "the revenue")["profit"]
        self.assertAlmostEqual(profit["revenue"] - profit["gpus"][0]["profit"], 1.5, places=3)
        self.assertIn('sluice_gpu_power_cost_per_day{gpu="0"} 1.5\n', miner.ask_api("metrics"))

        self.replace("prices.json", json.dumps(sheet(BTC=0)))
        miner.wait_for("GPU 0: paused", count=2)
        os.utime(self.folder / "prices.json", (0, time.time() - 7 * 3600))
        miner.wait_for("GPU 0: resumed", count=2)

    def test_a_pair_is_a_candidate_beside_its_two_coins(self):
        xel = self.start_pool(xelis.make_job(difficulty=20), xelis.XelisPool)
        self.settings["pools"][0] = {"url": xel.url, "user": "alice", "coin": "XEL"}
        self.configure(**self.settings,
                       gpus=[{"index": 0, "algo": "XEL", "intensity": 2, "dual_intensity": 1}])
        self.server.pages["/p"] = sheet(XEL=0, QTC=1e-5)
        self.start()
        self.await_measurements(3)
        self.assertRegex("\n".join(self.switches()), r"to XEL\+QTC, to measure it")
        self.move_to(self.qtc, sheet(XEL=0, QTC=1e-5))
