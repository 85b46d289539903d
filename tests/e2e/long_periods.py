"""Periods whose program fails, each in its own way. Run: python3 -m unittest long_periods"""
import re

from pool_test import PoolTest
from pools import ethash


class Periods(PoolTest):
    def test_no_fault_of_a_periods_program_disables_the_gpu(self):
        pool = self.start_pool(ethash.make_job(2000), ethash.KawPowPool)
        edit = "state[8] = (uint)nonce;=>state[8] = 0;"
        miner = self.mine(pool, "-a", "kawpow-mini", *self.shim(faults=self.folder, edit=edit))
        self.earn(pool)
        for count, name in enumerate(("unbuildable", "miscompile", "miscompile"), 1):
            fault = self.write(name, "")
            pool.push_job(ethash.make_job(2000, 300))
            miner.wait_for("GPU 0: idle: ", count)
            fault.unlink()
            self.earn(pool, pool.push_job(ethash.make_job(2000, 3)))
        self.assertEqual(re.findall(r"try \d of", miner.log), ["try 1 of"] * 2)
        self.write("narrow", "")
        self.earn(pool, pool.push_job(ethash.make_job(2000, 300)))
        self.assertIn("worksize 8", miner.log)
        self.assertEqual(re.findall("disabled|resumed", miner.log), ["resumed"] * 3)
