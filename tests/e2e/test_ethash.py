"""KawPow and Etchash, with the miniature datasets."""
import json

from dialects import DIALECTS
from harness import vectors
from pool_test import PoolTest
from pools.ethash import make_job


class Ethash(PoolTest):
    def mine_in(self, dialect, *flags):
        kind, algo, job = DIALECTS[dialect]
        pool = self.start_pool(job(), kind)
        return pool, self.start(*algo, "-o", pool.url, "-u", "0x12ab.rig1", *flags)

    def test_two_threads_follow_periods_and_epochs_with_one_dataset(self):
        pool, miner = self.mine_in("kawpow", "--threads", 2, "--verbose")
        self.earn(pool, count=2)
        miner.wait_for("built the program for the period that ends at height 5,", count=2)
        for height, epoch in (3, 0), (7500, 1):
            self.earn(pool, pool.push_job(make_job(2000, height, epoch)), 2)
        self.assertEqual(len(miner.matches("DAG is ready")), 2, miner.log)
        self.assertEqual(miner.stop(), 0)

    def test_the_dialect_is_detected_and_the_rate_is_reported(self):
        pool, miner = self.mine_in("eth-proxy")
        self.earn(pool)
        self.earn(pool, pool.push_job(make_job(50000, 30000, 1)))
        self.assertEqual(len(pool.requests("mining.subscribe")), 1)
        self.assertEqual(pool.submits[0].worker, "rig1")
        self.wait_until(lambda: pool.requests("eth_submitHashrate"))
        self.assertGreater(int(pool.requests("eth_submitHashrate")[0]["params"][0], 16), 0)
        self.assertNotIn("error:", miner.log)

    def test_a_setting_fixes_the_dialect(self):
        pool, _ = self.mine_in("eth-proxy", "--dialect", "eth-proxy")
        self.earn(pool)
        self.assertEqual(len(pool.connections), 1)
        self.assertIn("ethereum-stratum, eth-proxy",
                      self.run_sluice("demo", "-a", "etchash", "--dialect", "x", status=2).stderr)

    def test_builds_can_be_staggered(self):
        self.steer_pocl(POCL_DEVICES="pthread pthread")
        pool, miner = self.mine_in("ethereum-stratum", "--dataset-stagger", 300)
        self.earn(pool, count=2)
        self.assertNotIn("GPU 1: the DAG is ready", miner.log)
        self.assertEqual(miner.stop(), 0)

    def test_a_wrong_dataset_is_noticed(self):
        flags = self.shim(edit="x[0].x ^= index;=>x[0].x ^= index + 1;")
        self.assertIn("of the DAG is wrong",
                      self.run_sluice("self-test", "-a", "etchash-mini", *flags, status=3).stderr)

    def test_the_commands(self):
        for flags in ("kawpow-mini",), ("etchash-mini",), ("etchash-mini", "--dialect", "eth-proxy"):
            self.assertIn(" 0 rejected", self.run_sluice("demo", "--shares", 3, "-a", *flags).stdout)
        self.run_sluice("bench", "-a", "kawpow-mini", "--seconds", 0.2, "--height", 1)
        known = vectors("ethash")[0]
        line = self.run_sluice("hash", "--cpu", "--coin", "RVN", "--height", 0, known["input"]).stdout
        self.assertEqual(line.split(), [known["hash"], known["mix"]])
        self.run_sluice("hash", "--cpu", "-a", "kawpow", "--height", 10**12, known["input"], status=2)
        self.assertEqual(json.loads(self.run_sluice("bench", "--coin", "etc", "--dry-run").stdout)["algo"],
                         "etchash")
