"""Overclocking in the whole program, against the stand-in for NVML. tests/hardware has each generation."""
import json
import shutil
import signal
import time
from pathlib import Path

import desktops
from harness import BUILD, ROOT
from machine import CheapMachineTest

GPU = "nvml/fa4e-03-00.0/"
GEFORCE = json.loads((ROOT / "tests/gpus/geforce.json").read_text())
FLAGS = ("--power-limit", "75%", "--core-clock", 1400, "--memory-offset", 2000, "--fan", 70)
SET = {"limit": 240000, "core_lock": 1400, "memory_offset": 2000, "fan0": 70, "fan1": 70}


class Control(CheapMachineTest):
    def setUp(self):
        super().setUp()
        self.assertTrue((BUILD / "tests/gpus/libnvidia-ml.so.1").exists())
        self.env["LD_LIBRARY_PATH"] = str(BUILD / "tests/gpus")
        self.gpu_flags = self.shim(devices="pci-card")
        for name, value in GEFORCE.items():
            self.replace(GPU + name, value)
        self.pool = self.start_pool()

    def changes(self):
        now = {name: int((self.folder / GPU / name).read_text()) for name in GEFORCE}
        return {name: value for name, value in now.items() if value != GEFORCE[name]}

    def start_set(self, *flags):
        miner = self.mine(self.pool, *FLAGS, *self.gpu_flags, *flags)
        self.wait_until(lambda: self.changes() == SET, "the GPU to be set")
        return miner

    def test_each_signal_restores_the_gpu_and_after_a_kill_the_next_start_does(self):
        for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
            miner = self.start_set()
            miner.wait_for("GPU 0 .* 60 C +55% +220 W")
            miner.wait_for("GPU 0 .* 1710/9251")
            miner.wait_for("GPU 0 throttled: power limit")
            self.assertEqual(miner.stop(number), 0)
            self.assertEqual(self.changes(), {})
        self.start_set().stop(signal.SIGKILL)
        self.assertEqual(self.changes(), SET)
        self.mine(self.pool, *self.gpu_flags).wait_for("an earlier run had left its settings")
        self.assertEqual(self.changes(), {})

    def test_status_and_stop_outlast_a_cleaned_cache_and_stop_restores_what_a_kill_left(self):
        cache = Path(self.env["XDG_CACHE_HOME"]) / "sluice"
        miner = self.start_set()
        (cache / "runs").rename(self.folder / "cleaned")
        self.wait_until(lambda: list(cache.glob("runs/*.pipe")), "the run's files to be written again")
        self.assertIn(f"process {miner.process.pid}", self.run_sluice("status").stdout)
        miner.stop(signal.SIGKILL)
        shutil.rmtree(cache)
        self.assertEqual(self.changes(), SET)
        self.run_sluice("stop")
        self.assertEqual(self.changes(), {})
        self.run_sluice("stop", status=1)

    def test_a_forced_exit_past_a_hung_driver_restores_the_gpu(self):
        self.shim(build_delay=1000)
        miner = self.mine(self.pool, *FLAGS, *self.gpu_flags)
        self.wait_until(lambda: "core_lock" in self.changes(), "the core clock to be set")
        self.assertEqual(self.changes().keys(), SET.keys() - {"memory_offset"})
        miner.stop()
        self.assertEqual(self.changes(), {})

    def test_a_pause_for_heat_lifts_the_offsets(self):
        self.start_set()
        self.replace(GPU + "celsius", 97)
        self.wait_until(lambda: "memory_offset" not in self.changes(), "the offset to be lifted")
        self.assertIn("limit", self.changes())

    def test_outside_its_hours_the_whole_gpu_is_given_back(self):
        def set_hours(first, last):
            now = time.localtime().tm_hour
            self.write("config.json", {"hours": f"{(now + first) % 24:02}:00-{(now + last) % 24:02}:00"})

        set_hours(-1, 2)
        self.start_set()
        set_hours(2, 4)
        self.wait_until(lambda: self.changes() == {}, "the GPU to be given back")
        set_hours(-1, 2)
        self.wait_until(lambda: self.changes() == SET, "the GPU to be set again")

    def test_while_its_owner_is_at_the_machine_the_whole_gpu_is_given_back(self):
        compositor = desktops.Compositor(self.folder / "wayland-0", version=2)
        self.addCleanup(compositor.close)
        self.env.update(XDG_RUNTIME_DIR=str(self.folder), WAYLAND_DISPLAY="wayland-0")
        self.mine(self.pool, *FLAGS, *self.gpu_flags, "--when-idle", 1)
        self.wait_until(lambda: len(compositor.requests) == 3, "the miner to ask for idle events")
        self.assertEqual(self.changes(), {})
        notification, idled, resumed = 6, 0, 1
        for event, changes in (idled, SET), (resumed, {}), (idled, SET):
            compositor.send(notification, event)
            self.wait_until(lambda: self.changes() == changes, f"the GPU's changes to be {changes}")

    def test_wrong_hashes_while_overclocked_lead_to_stock_clocks_until_the_offset_changes(self):
        (self.folder / "offset").symlink_to(self.folder / GPU / "memory_offset")
        self.write("tell", '#!/bin/sh\necho "$SLUICE_EVENT" >> events').chmod(0o755)
        events = self.write("events", "")
        self.write("config.json", {"gpus": [{"index": 0, "memory_offset": 2000, "power_limit": 240}]})
        self.mine(self.pool, "--intensity", 2, "--on-event", "./tell", *self.shim(faults=self.folder))
        self.wait_until(lambda: "stock-clocks" in events.read_text(), "the event")
        self.earn(self.pool, self.pool.push_job(), 2)
        self.assertEqual(self.changes(), {"limit": 240000})
        self.write("config.json", {"gpus": [{"index": 0, "memory_offset": -100}]})
        self.wait_until(lambda: self.changes() == {"memory_offset": -100}, "the new offset")
        self.assertNotIn("card-lost", events.read_text())

    def test_devices_lists_the_ranges(self):
        listing = self.run_sluice("devices", *self.gpu_flags).stdout
        self.assertIn("takes power_limit 100 W to 370 W\n", listing)

    def test_offsets_wait_for_the_dag(self):
        log = self.run_sluice("demo", "-a", "etchash-mini", "--shares", 1, "--core-offset", 100,
                              "--dataset-stagger", 0.2, *self.gpu_flags).stdout
        self.assertRegex(log, "(?s)DAG.*passed its self-test.*core_offset: set to")
        self.assertEqual((self.folder / "nvml/calls").read_text().split()[-1], "core_offset=15")

    def test_a_reload_sets_and_unsets_and_a_value_out_of_range_changes_nothing(self):
        self.configure(gpus=[{"index": 0, "power_limit": 50}])
        miner = self.mine(self.pool, *self.gpu_flags)
        self.assertEqual(miner.wait(), 2)
        self.assertIn("power_limit: 50 W is outside the GPU's range, 100 W to 370 W", miner.log)
        self.configure(gpus=[{"index": 0, "power_limit": 150}])
        miner = self.mine(self.pool, *self.gpu_flags)
        self.wait_until(lambda: self.changes() == {"limit": 150000}, "the power limit to be set")
        self.configure(gpus=[{"index": 0, "power_limit": 500}])
        miner.wait_for("the old settings stay: .*500 W is outside")
        self.assertIn("power_limit: set to 150 W", miner.log)
        self.assertEqual(self.changes(), {"limit": 150000})
        self.configure(gpus=[{"index": 0, "memory_clock": 5001}])
        self.wait_until(lambda: self.changes() == {"memory_lock": 5001}, "the reload")


class Address(CheapMachineTest):
    def test_an_amd_gpus_domain_comes_from_the_bus_and_is_never_guessed(self):
        def address():
            listed = self.run_sluice("devices", "--json", *self.shim(devices="rx-580")).stdout
            return json.loads(listed)[0]["pci"]

        for domain, vendor in ("0000", "0x8086"), ("0001", "0x1002"):
            self.write(f"sys/bus/pci/devices/{domain}:03:00.0/vendor", vendor + "\n")
        self.assertEqual(address(), "0001:03:00.0")
        self.write("sys/bus/pci/devices/0002:03:00.0/vendor", "0x1002\n")
        self.assertIsNone(address())
