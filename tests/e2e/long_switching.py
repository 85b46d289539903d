"""200 switches between two coins leave memory flat. Run: python3 -m unittest long_switching"""
import os
import statistics

import test_switching
from test_switching import BTC_PAYS, QTC_PAYS


class ManySwitches(test_switching.SwitchingTest):
    def test_memory_threads_and_descriptors_stay_flat(self):
        miner = self.start()
        self.await_measurements()
        use = []
        for _ in range(100):
            self.move_to(self.btc, BTC_PAYS)
            self.move_to(self.qtc, QTC_PAYS)
            counts = (len(os.listdir(f"/proc/{miner.process.pid}/{it}")) for it in ("task", "fd"))
            use.append((miner.resident_mib(), *counts))
        self.assertEqual(miner.stop(), 0)
        switches = len(miner.matches("switching from"))
        # Memory rises by a few MiB over the first 80 switches. A request under way holds some descriptors.
        early, late = (list(map(statistics.median, zip(*part))) for part in (use[40:60], use[-20:]))
        print(f"{switches} switches; MiB, threads and descriptors: early {early}, late {late}")
        self.assertGreaterEqual(switches, 200)
        self.assertLessEqual(late[0], early[0] + 2)
        self.assertLessEqual(late[1], early[1])
        self.assertLessEqual(late[2], early[2])
