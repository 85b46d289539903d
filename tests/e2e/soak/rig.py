"""The miner on two PoCL devices, and what must hold of it."""
import json
import os
import re
from pathlib import Path

from harness import PATIENCE, SHIM

from .solo import SoloCoin

LONGEST_IDLING = 30
GPUS = (0, 1)


class Rig:
    def __init__(self, test, coins, duty_cycle):
        self._test = test
        self._duty_cycle = duty_cycle
        self._faults = test.folder / "faults"
        self._faults.mkdir()
        self.coins = coins
        self.config = test.folder / "config.json"
        self.log_file = test.folder / "sluice.log"
        self.launch_times = [50, 50]
        self.mine(coins[:1])
        # Two pthread devices share one queue, where the longer launches can starve the shorter ones.
        test.steer_pocl(POCL_DEVICES="basic pthread", POCL_MAX_PTHREAD_COUNT="1",
                        SHIM_FAULTS=str(self._faults))
        self.miner = test.start("--opencl-loader", SHIM)

    def mine(self, coins):
        """One coin on both GPUs, or one on each."""
        self.mined = coins
        self.write_config()

    def write_config(self):
        groups = [{}] if len(self.mined) == 1 else [{"devices": str(gpu)} for gpu in GPUS]
        draft = self.config.with_suffix(".draft")
        draft.write_text(json.dumps({
            "pools": [entry for coin, group in zip(self.mined, groups) for entry in coin.entries(**group)],
            "gpus": [{"index": gpu, "duty_cycle": self._duty_cycle, "launch_time": self.launch_times[gpu]}
                     for gpu in GPUS],
            "devices": "0,1", "retry-pause": 0.5, "timeout": 5, "print-time": 10,
            "log-file": str(self.log_file), "http": {"enabled": True}}))
        draft.rename(self.config)

    def is_solo(self):
        return any(isinstance(coin, SoloCoin) for coin in self.mined)

    def inject(self, fault):
        (self._faults / fault).touch()

    def await_shares(self, timeout=LONGEST_IDLING):
        """Until each GPU has earned a share, and the pools of each coin have credited one."""
        first_line, before = len(self.miner.lines), self._credited()
        # Two GPUs at one node race for each block, and the slower may lose for long.
        enough = any if len(self.mined) == 1 and self.is_solo() else all

        def all_earn():
            self._check()
            lines = "\n".join(self.miner.lines[first_line:])
            return (enough(re.search(rf"share accepted.*GPU {gpu}", lines) for gpu in GPUS)
                    and all(now > then for now, then in zip(self._credited(), before)))

        self._test.wait_until(all_earn, "a share of each GPU and coin", timeout)

    def await_credit(self, server, count=1):
        """Until this pool or node has accepted more shares. It may have to sit out a penalty first."""
        wanted = len(server.accepted()) + count

        def has_paid():
            self._check()
            return len(server.accepted()) >= wanted

        self._test.wait_until(has_paid, f"a share at {server.url}", PATIENCE)

    def use(self):
        process = Path(f"/proc/{self.miner.process.pid}")
        return {"MiB": self.miner.resident_mib(), "threads": len(os.listdir(process / "task")),
                "descriptors": len(os.listdir(process / "fd")), "solo": self.is_solo()}

    def _credited(self):
        return [sum(len(pool.accepted()) for pool in coin.pools) for coin in self.mined]

    def _check(self):
        self._test.assertIsNone(self.miner.process.poll(), "the miner has exited")
        faulty = [share for coin in self.coins for pool in coin.pools for share in pool.faulty()]
        self._test.assertEqual(faulty, [])
