"""sluice tune --efficiency, against the model of a GPU in the stand-in for NVML."""
import json
import signal
from pathlib import Path

from harness import BUILD, ROOT
from machine import CheapMachineTest
from pools.bitcoin import make_job

GPU = "nvml/fa4e-03-00.0/"
STOCK = {**json.loads((ROOT / "tests/gpus/geforce.json").read_text()), "limit_min": 200000, "model": 1}
SWEEP = "tune", "--efficiency", "-a", "sha256d"


class Efficiency(CheapMachineTest):
    def setUp(self):
        super().setUp()
        self.env["LD_LIBRARY_PATH"] = str(BUILD / "tests/gpus")
        gpu = self.folder / GPU
        self.gpu = self.shim(devices="pci-card", pace=gpu / "pace", faults=gpu)[:2]
        for name, value in STOCK.items():
            self.replace(GPU + name, value)
        self.file = Path(self.env["XDG_CACHE_HOME"], "sluice/tuning.json")

    def state(self):
        return tuple(int((self.folder / GPU / name).read_text()) for name in ("limit", "core_lock"))

    def test_the_best_point_is_saved_and_then_mined_at(self):
        result = self.run_sluice(*SWEEP, "--seconds", 12, *self.gpu)
        self.assertRegex(result.stdout, r"stock +stock +\S+ kH/s +300 +\S+ H/J")
        self.assertEqual(self.state(), (300000, 0))
        calls = [line.split("=") for line in (self.folder / "nvml/calls").read_text().split()]
        for name, value in calls:
            self.assertLessEqual(int(value), {"limit": 300000, "core_lock": 2000}[name])
        [point] = json.loads(self.file.read_text())["efficiency"]
        self.assertTrue(point.get("power_limit") or point.get("core_clock"))

        pool = self.start_pool(make_job(2**12))
        for flags, state in (((), (1000 * point.get("power_limit", 300), point.get("core_clock", 0))),
                             (("--power-limit", 250), (250000, 0)), (("--no-tuning",), (300000, 0))):
            miner = self.mine(pool, "--no-auto-tune", *self.gpu, *flags)
            self.earn(pool, count=2)
            self.wait_until(lambda: self.state() == state, f"the GPU to be at {state}")
            self.assertEqual(miner.stop(), 0)
            self.assertEqual("tune --efficiency` has saved" in miner.log, not flags)

    def test_a_point_with_wrong_hashes_does_not_count(self):
        self.replace(GPU + "unstable", 1950)
        result = self.run_sluice(*SWEEP, "--seconds", 2, *self.gpu)
        self.assertRegex(result.stdout, "270 W +stock +skipped: .*\n +stock +1800 MHz +skipped")
        self.assertEqual(json.loads(self.file.read_text())["efficiency"], [])
        self.assertEqual(self.state(), (300000, 0))

    def test_with_prices_it_finds_the_most_profit(self):
        """Power costs so much here that the lowest clock loses least, far below the most hashes per joule."""
        prices = self.write("prices.json", {"BTC": {"per_day": 0.001, "hashrate": 24000}})
        result = self.run_sluice(*SWEEP, "--coin", "BTC", "--seconds", 2, "--prices", prices,
                                 "--power-cost", 1, *self.gpu)
        self.assertRegex(result.stdout, r"stock +stock .* 300 .* -7\.20\n")
        [point] = json.loads(self.file.read_text())["efficiency"]
        self.assertEqual((point["power_limit"], point["core_clock"]), (200, 476), result.stdout)

    def test_ctrl_c_restores_the_gpu_and_saves_nothing(self):
        sweep = self.start(*SWEEP, "--seconds", 20, *self.gpu)
        self.wait_until(lambda: self.state() != (300000, 0), "the first lower limit")
        self.assertEqual(sweep.stop(signal.SIGINT), 0)
        self.assertEqual(self.state(), (300000, 0))
        self.assertFalse(self.file.exists())

    def test_without_the_right_to_set_the_gpu_it_says_so_before_it_hashes(self):
        self.replace(GPU + "denied", 1)
        result = self.run_sluice(*SWEEP, *self.gpu, status=1)
        self.assertIn("only root may do that", result.stderr)
        self.assertEqual(result.stdout, "")
