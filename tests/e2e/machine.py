"""A made-up machine: its /proc, /sys and /vendor, and its programs."""
import json
import os

from pool_test import PoolTest
from pools.bitcoin import BitcoinPool


class MachineTest(PoolTest):
    def setUp(self):
        super().setUp()
        self.steer_pocl(SLUICE_SYSROOT=str(self.folder), PATH=f"{self.folder}/bin:{self.env['PATH']}")
        self.configure()

    def configure(self, **keys):
        self.replace("config.json", json.dumps({"sensor-time": 0.05, "print-time": 0.2, "verbose": True,
                                                **keys}))

    def be_android(self):
        self.env["ANDROID_ROOT"] = "/system"
        self.write("system/bin/app_process", "")

    def replace(self, name, content):
        """So that a reader never sees half of it."""
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        os.replace(self.write("draft", str(content)), self.folder / name)

    def install(self, program, script):
        self.write(f"bin/{program}", f"#!/bin/sh\n{script}\n").chmod(0o755)


class CheapMachineTest(MachineTest):
    """For tests to which the algorithm is nothing."""

    def start_pool(self, job=None, kind=BitcoinPool):
        return super().start_pool(job, kind)

    def mine(self, pool, *flags):
        return super().mine(pool, "-a", "sha256d", *flags)
