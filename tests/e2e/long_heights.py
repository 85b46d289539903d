"""cn/r over 500 heights, on the machine's own device. Run: python3 -m unittest long_heights"""
from pool_test import NEVER, PoolTest
from pools.cryptonote import CryptoNotePool, make_job


class Heights(PoolTest):
    def test_memory_and_cache_stay_bounded(self):
        self.use_own_devices()
        del self.env["XDG_CACHE_HOME"]
        pool = self.start_pool(make_job("cn/r", NEVER, height=1000), CryptoNotePool)
        miner = self.start("-o", pool.url, "-u", "alice", "--intensity", 32, "--verbose")
        resident = {}
        for step in range(1, 501):
            miner.wait_for(f"built the program for height {1000 + step}$")
            pool.push_job(make_job("cn/r", NEVER, height=1000 + step))
            resident[step] = miner.resident_mib()
        self.earn(pool, pool.push_job(make_job("cn/r", difficulty=16, height=1501)))
        cached = len(list(self.folder.glob(".cache/sluice/kernels/*")))
        print(f"MiB after 50, 250 and 500 heights: {resident[50]}, {resident[250]}, {resident[500]}; "
              f"{cached} cached programs")
        self.assertLess(resident[500], resident[50] + 32)
        self.assertEqual(cached, 1)
