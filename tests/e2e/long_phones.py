"""The demo of every family that fits a phone, on both phones that the shim plays. It takes minutes."""
from machine import MachineTest


class Phones(MachineTest):
    def test_the_demo_passes(self):
        for phone in "mali-g52", "adreno-650":
            for algo in "lyra2v2-webchain", "cn/upx2", "cn/2", "sha256d", "quantus", "xelishashv3":
                with self.subTest(phone=phone, algo=algo):
                    log = self.run_sluice("demo", "-a", algo, "--shares", 2, *self.shim(devices=phone)).stdout
                    self.assertNotIn("trying", log)
