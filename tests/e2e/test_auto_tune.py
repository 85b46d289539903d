"""Auto-tune in the whole program. The shim plays a GPU whose speed depends on the worksize."""
import json
import signal
from pathlib import Path

from machine import CheapMachineTest
from pools.bitcoin import make_job

FIXED = "--kernel", "plain"


class AutoTune(CheapMachineTest):
    def setUp(self):
        super().setUp()
        self.configure(verbose=False)
        self.pool = self.start_pool(make_job(2**12))
        self.file = Path(self.env["XDG_CACHE_HOME"], "sluice/tuning.json")

    def gpus(self, **faults):
        """With the kernel cache, which auto-tune needs."""
        return self.shim(pace=self.write("pace", "30000"), faults=self.folder, **faults)[:2]

    def saved(self, name):
        return json.loads(self.file.read_text()).get(name, []) if self.file.exists() else []

    def unsafe(self):
        return [variant for entry in self.saved("unsafe") for variant in entry["variants"]]

    def test_the_fastest_working_variant_is_saved_and_used_by_all_like_gpus(self):
        self.steer_pocl(POCL_DEVICES="pthread pthread")
        gpus = self.gpus(devices="pci-card,pci-card", fast_group=32, faulty_group=16)
        miner = self.mine(self.pool, *FIXED, "--vectors", 1, *gpus)
        self.wait_until(lambda: self.saved("results"), "a result")
        [result] = self.saved("results")
        self.assertEqual([result[key] for key in ("worksize", "kernel", "vectors")], [32, None, None])
        self.assertEqual(self.unsafe(), ["kernel plain, worksize 16, vectors 1"])
        miner.wait_for(r"GPU 0: .*worksize 32.*\(tuned\)")
        self.earn(self.pool)
        self.assertEqual(miner.stop(), 0)
        self.assertEqual(len(miner.matches("auto-tune: comparing")), 1)
        self.assertEqual(len(miner.matches("GPU 1: auto-tune: chose kernel plain, worksize 32")), 1)
        self.assertNotIn("it starts again", miner.log)

    def test_a_variant_that_kills_the_process_is_not_tried_after_a_restart(self):
        self.write("fatal", "")
        flags = *FIXED, *self.gpus(devices="pci-card", faulty_group=32)
        self.assertEqual(self.mine(self.pool, *flags).wait(), -signal.SIGKILL)
        self.assertTrue(self.pool.accepted(), "the first share comes before any trial")
        fatal = ["kernel plain, worksize 32, vectors 1"]
        self.assertEqual(self.unsafe(), fatal)

        miner = self.mine(self.pool, *flags)
        self.wait_until(lambda: len(self.unsafe()) == 2, "the next variant's trial")
        self.assertEqual(miner.stop(), 0)
        self.assertEqual(self.unsafe(), fatal, "an orderly stop blames no variant")

    def test_a_variant_that_hangs_stays_unsafe_when_the_user_stops_the_miner(self):
        self.write("hang", "")
        miner = self.mine(self.pool, *FIXED, *self.gpus(devices="pci-card", faulty_group=32))
        miner.wait_for("shim: hanging")
        miner.stop()
        self.assertEqual(self.unsafe(), ["kernel plain, worksize 32, vectors 1"])

    def test_it_can_be_turned_off(self):
        flags = self.gpus(devices="pci-card")
        for flag in "--no-auto-tune", "--no-tuning":
            miner = self.mine(self.pool, *flags, flag)
            miner.wait_for("total:", count=5)
            self.earn(self.pool)
            self.assertEqual(miner.stop(), 0)
            self.assertNotIn("auto-tune:", miner.log)
