"""Mining through hard times. Run: python3 -m unittest long_endurance

SLUICE_MINUTES sets the length, 30 by default.
"""
import itertools
import os
import random
import time
from collections import Counter

from pool_test import PoolTest
from pools.cryptonote import CryptoNotePool, make_job

SECONDS = 60 * float(os.environ.get("SLUICE_MINUTES", 30))
ALGORITHMS = ["cn/upx2", "cn-pico", "cn-lite/1"]


class Endurance(PoolTest):
    def test_one_device(self):
        self.use_own_devices()
        self.endure()

    def test_twelve_devices_compile_once(self):
        self.steer_pocl(POCL_DEVICES=" ".join(["basic"] * 12))
        del self.env["XDG_CACHE_HOME"]
        miner = self.endure("--intensity", 2, "--hang-timeout", 120)
        self.assertEqual(len({match[1] for match in miner.matches(r"accepted.*GPU (\d+)")}), 12)
        builds = Counter(match[1] for match in miner.matches(r"building (\S+\.cl with .*)"))
        self.assertEqual(set(builds.values()), {1})

    def endure(self, *flags):
        self.random = random.Random(1)
        self.algorithm = ALGORITHMS[0]
        self.pool = self.start_pool(self.job(), CryptoNotePool)
        miner = self.start("-o", self.pool.url, "-u", "alice", "--retry-pause", 0.05, "--timeout", 5, *flags)
        deadline = time.monotonic() + SECONDS
        use = []
        for self.algorithm in itertools.cycle(ALGORITHMS):
            self.earn(self.pool, self.pool.push_job(self.job()))
            for trouble in self.random.sample([self.drop, self.stall, self.burst], 3):
                trouble()
                self.earn(self.pool, self.pool.push_job(self.job()), count=3)
            if self.algorithm == ALGORITHMS[-1]:
                use.append((miner.resident_mib(), len(os.listdir(f"/proc/{miner.process.pid}/fd"))))
                if time.monotonic() > deadline and len(use) >= 4:
                    break
        self.assertEqual(miner.stop(), 0)
        self.assertEqual(self.pool.faulty(), [])
        self.assertEqual(miner.matches("wrong hash|disabled"), [])

        early, late = use[:len(use) // 2], use[len(use) // 2:]
        (early_mib, early_files), (late_mib, late_files) = (map(max, zip(*half)) for half in (early, late))
        print(f"{len(self.pool.connections)} connections, {len(self.pool.jobs)} jobs, "
              f"{dict(Counter(submit.verdict for submit in self.pool.submits))}; the halves' peaks: "
              f"{early_mib} and {late_mib} MiB, {early_files} and {late_files} descriptors")
        self.assertLess(late_mib, 1.05 * early_mib)
        self.assertLessEqual(late_files, early_files + 1)
        return miner

    def job(self):
        return make_job(self.algorithm, difficulty=60)

    def drop(self):
        self.pool.connections[-1].hang_up()

    def stall(self):
        connection = self.pool.connections[-1]
        connection.muted = True
        self.wait_until(lambda: connection.closed, "the miner to give up")

    def burst(self):
        for _ in range(self.random.randint(10, 50)):
            self.pool.push_job(self.job())
            time.sleep(0.1)
