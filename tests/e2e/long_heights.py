"""Programs that last one block, on the machine's own device. Run: python3 -m unittest long_heights"""
import os
import time

from pool_test import NEVER, PoolTest
from pools import cryptonote, ethash

BLOCKS = int(os.environ.get("SLUICE_BLOCKS", 1000))


class FiroPool(ethash.KawPowPool):
    def judge(self, connection, params):
        return ethash.judge(self, "firopow-mini", self.jobs.get(params[1]), params[2][2:], params[4][2:])


class Heights(PoolTest):
    def setUp(self):
        super().setUp()
        self.use_own_devices()
        del self.env["XDG_CACHE_HOME"]
        # PoCL loads its compiler at the first program that it has not cached.
        self.env["POCL_CACHE_DIR"] = str(self.folder / "pocl")

    def follow(self, pool, miner, job_at, ready_at):
        """Brings each block once its program is built, and then a last one that has shares."""
        resident = []
        for height in range(2, BLOCKS + 2):
            miner.wait_for(ready_at(height))
            pool.push_job(job_at(NEVER, height))
            # Without mapped files: PoCL never unloads a kernel's library, of 64 KiB.
            resident.append(miner.resident_mib("RssAnon"))
        miner.wait_for(ready_at(BLOCKS + 2))
        start = time.monotonic()
        self.earn(pool, pool.push_job(job_at(None, BLOCKS + 2)))
        cached = len(list(self.folder.glob(".cache/sluice/kernels/*")))
        print(f"MiB after {BLOCKS // 10} and {BLOCKS} blocks: {resident[BLOCKS // 10]}, {resident[-1]}; "
              f"{cached} cached programs; a share after {time.monotonic() - start:.2f} s")
        self.assertLess(resident[-1], resident[BLOCKS // 10] + 32)
        self.assertLessEqual(cached, 2)

    def test_cn_r_keeps_memory_and_cache_bounded(self):
        def job_at(difficulty, height):
            return cryptonote.make_job("cn/r", difficulty or 16, height=height)
        pool = self.start_pool(job_at(NEVER, 1), cryptonote.CryptoNotePool)
        miner = self.mine(pool, "-a", "cn/r", "--intensity", 32, "--verbose")
        self.follow(pool, miner, job_at, lambda height: f"built the program for height {height}$")

    def test_firopow_keeps_memory_and_cache_bounded(self):
        def job_at(difficulty, height):
            return ethash.make_job(difficulty or 200_000, height)
        pool = self.start_pool(job_at(NEVER, 1), FiroPool)
        miner = self.mine(pool, "-a", "firopow-mini", "--verbose")
        self.follow(pool, miner, job_at, lambda height: f"the period that ends at height {height},")
