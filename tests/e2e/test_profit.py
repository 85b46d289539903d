"""`sluice profit`, and the same ranking in the setup."""
import json
import time

from machine import CheapMachineTest
from prices import PriceServer, sheet
from terminal import Terminal

POWER = "sys/bus/pci/devices/fa4e:03:00.0/hwmon/hwmon4/power1_average"


class Profit(CheapMachineTest):
    def setUp(self):
        super().setUp()
        self.configure(verbose=False)
        self.stored = self.folder / self.env["XDG_CACHE_HOME"] / "sluice/hashrates.json"

    def profit(self, *flags):
        return self.run_sluice("profit", "--seconds", 0.1, *flags)

    def test_it_ranks_the_coins_by_profit_and_measures_each_once(self):
        self.replace(POWER, 125 * 10**6)
        server = PriceServer(self, {"/p": sheet(BTC=1e-12, QTC=100, RVN=1)})
        flags = "--prices", server.url + "/p?key=secret", "--power-cost", 0.5
        flags += self.shim(devices="pci-card", slowdown=0)
        self.configure(verbose=False, gpus=[{"index": 0, "algo": "kawpow", "enabled": False}])
        first = self.profit(*flags, "--json")
        self.assertIn("2 of 2: measuring BTC", first.stderr)
        best, worst = json.loads(first.stdout)
        self.assertEqual([(it["gpu"], it["coin"], it["watts"]) for it in (best, worst)],
                         [(0, "QTC", 125), (0, "BTC", 125)])
        self.assertGreater(best["hashrate"], 0)
        self.assertAlmostEqual(best["revenue"] / best["hashrate"], 100)
        self.assertAlmostEqual(best["revenue"] - best["profit"], 1.5, places=3)

        second = self.profit(*flags)
        self.assertRegex(second.stdout, r"QTC .*H/s +125 .* 1\.50 +[\d.]+\n +BTC .* -1\.50  loses money\n")
        self.assertRegex(second.stdout, rf"prices are from {server.url}/p \(.* old\)")
        self.assertNotRegex(second.output, "measuring|secret")

    def test_it_leaves_a_mining_gpu_alone_and_reads_whattomine(self):
        bitcoin = {"id": 1, "tag": "BTC", "block_time": "600.0", "block_reward": 3, "nethash": 432 * 10**18,
                   "exchange_rate": 100000, "exchange_rate_curr": "BTC", "timestamp": time.time() - 7 * 3600}
        self.write("1.json", bitcoin)
        pool = self.start_pool()
        miner = self.mine(pool)
        self.earn(pool)
        busy = self.profit("--prices", "1.json", "--json")
        self.assertEqual(json.loads(busy.stdout), [])
        self.assertIn(f"another sluice, process {miner.process.pid}, mines on it", busy.stderr)
        miner.stop()

        self.stored.write_text('{"version": 1, "resu')
        [row] = json.loads(self.profit("--prices", "1.json", "--json").stdout)
        self.assertAlmostEqual(row["revenue"] / row["hashrate"] * 1e13, 1)
        self.assertRegex(self.profit("--prices", "1.json").stdout,
                         r"(?s)watts of this GPU cannot be read.*1\.json \(7 h old, stale\)")
        self.assertIn("measuring BTC", self.profit("--prices", "1.json", "--duty-cycle", 50).stderr)
        self.assertEqual(len(json.loads(self.stored.read_text())["results"]), 2)

        self.stored.write_text('{"version": 2}')
        self.assertIn("from a later version", self.profit("--prices", "1.json").stderr)
        self.assertEqual(self.stored.read_text(), '{"version": 2}')

    def test_without_prices_it_shows_hashrates_and_says_how_to_add_them(self):
        slow = "XEL", "MINTME", "RYO", "SUMO"
        self.configure(coin="XEL", gpus=[{"index": 0, "algo": it, "enabled": False} for it in slow])
        result = self.profit("--prices", "missing.json")
        self.assertIn("no prices from missing.json: there is no such file", result.stderr)
        self.assertRegex(result.stdout, r"(?s)Watts\n +QTC .*H/s +\?\n.*--prices whattomine")
        self.assertNotIn("BTC", result.stdout)
        self.assertEqual([it["coin"] for it in json.loads(self.profit("--json", "--coin", "BTC").stdout)],
                         ["BTC"])

    def test_the_setup_offers_the_ranking_and_saves_the_prices(self):
        (self.folder / "config.json").unlink()
        self.write("prices.json", sheet(BTC=1))
        pool = self.start_pool()
        terminal = Terminal(self, "setup")
        terminal.answer(r'(?s)Type "profit".*Coin: ', "profit\n")
        self.assertNotIn("Bitcoin", terminal.text)
        terminal.answer("Prices from", "prices.json\n")
        terminal.answer("one kWh", "0,12\n")
        terminal.answer(r"(?s)such as 0\.12.*one kWh", "0.12\n")
        terminal.answer(r"(?s)measuring BTC.*Profit\s+BTC .*Coin: ", f"btc\n{pool.url}\nalice\n")
        terminal.answer("anyway", "y\n\n")
        terminal.answer("Start mining", "n\n")
        self.assertEqual(terminal.wait(), 0)
        written = json.loads((self.folder / "config.json").read_text().split("\n", 1)[1])
        self.assertEqual((written["prices"], written["power-cost"]), (["prices.json"], 0.12))
