"""A rig left alone with bad pools and bad luck. scripts/soak.sh runs it, and says how to steer it."""
import os
import random
import time
from collections import Counter

from harness import PATIENCE, SluiceTest
from soak.coins import make_coins
from soak.rig import Rig
from soak.troubles import Troubles

SECONDS = 60 * float(os.environ.get("SLUICE_MINUTES", 60))
SEED = int(os.environ.get("SLUICE_SEED") or random.randrange(10**6))
DUTY_CYCLE = int(os.environ.get("SLUICE_SOAK_DUTY_CYCLE", 20))


class Soak(SluiceTest):
    def test_the_rig_keeps_earning(self):
        print(f"seed {SEED}", flush=True)
        coins = make_coins(DUTY_CYCLE)
        rig = Rig(self, coins, DUTY_CYCLE)
        try:
            self.build_every_kernel(rig)
            use = self.endure(rig, random.Random(SEED))
        except AssertionError as failure:
            log = [line for line in rig.miner.lines if "share accepted" not in line][-150:]
            raise AssertionError("\n".join([*log, f"seed {SEED}: {failure}"])) from None
        self.assertEqual(rig.miner.stop(), 0)
        print(dict(Counter(share.verdict for coin in coins for pool in coin.pools for share in pool.submits)))
        # The HTTP client of solo mining has descriptors of its own, so like is compared with like.
        for solo in False, True:
            self.assert_no_growth([sample for sample in use if sample["solo"] == solo])

    def build_every_kernel(self, rig):
        """PoCL's first build may take longer than a rig may idle."""
        for coin in rig.coins:
            rig.mine([coin])
            for make_job in coin.job_makers:
                coin.new_block(make_job)
                for _ in range(3):  # The first shares may be of the job before.
                    rig.await_shares(PATIENCE)

    def endure(self, rig, chance):
        troubles, use = Troubles(rig, chance), []
        deadline = time.monotonic() + SECONDS
        while time.monotonic() < deadline:
            names = chance.sample(Troubles.names(), chance.randint(1, 3))
            print(time.strftime("%H:%M:%S"), *names, end="", flush=True)
            for name in names:
                getattr(troubles, name)()
            start = time.monotonic()
            rig.await_shares()
            waited = time.monotonic() - start
            time.sleep(chance.uniform(0, 5))
            use.append(rig.use())
            print(f": earning after {waited:.1f} s; {use[-1]}", flush=True)
        return use

    def assert_no_growth(self, use):
        """Use depends on the coins of the moment, but a leak lifts its floor. At first, caches fill."""
        quarter = len(use) // 4
        if quarter < 3:
            return print(f"{len(use)} samples are too few to show growth")
        for name, allowance in ("MiB", 20), ("threads", 1), ("descriptors", 1):
            early, late = (min(sample[name] for sample in part)
                           for part in (use[quarter:2 * quarter], use[-quarter:]))
            print(f"{name}: at least {early} in the second quarter, {late} in the last")
            self.assertLessEqual(late, early + allowance, name)
