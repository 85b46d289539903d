"""Phones, as the shim and a made-up /vendor play them."""
import re
import shutil
import subprocess
import unittest
from pathlib import Path

from harness import POCL, SANITIZED, SHIM
from machine import MachineTest
from pools.webchain import make_job


class Drivers(MachineTest):
    def hide_driver_at(self, name):
        """The system's loader has no platform. The driver has its own copy of it."""
        self.be_android()
        self.use_icds()
        loader = re.search(r"(/\S+/libOpenCL.so.1)", subprocess.check_output(["ldd", SHIM], text=True))[1]
        self.shim(devices="mali-g52", vendors=POCL, loader=shutil.copy(loader, self.folder / "loader.so"))
        return self.write("vendor/lib64/" + name, Path(SHIM).read_bytes())

    def test_mining_goes_on_to_a_vendors_library(self):
        self.hide_driver_at("egl/libGLES_mali.so")
        log = self.run_sluice("demo", "-a", "sha256d", "--shares", 1, "--opencl-no-cache").stdout
        self.assertRegex(log, "OpenCL comes from .*/vendor/lib64/egl/libGLES_mali.so")

    def test_the_pixel_route(self):
        self.hide_driver_at("libOpenCL-pixel.so")
        self.shim(hidden=1)
        self.assertRegex(self.run_sluice("doctor").stdout, r"uses .*/libOpenCL-pixel.so\.\nNext, run")

    def test_the_linkers_namespace(self):
        (self.folder / "libdl.so").symlink_to(self.hide_driver_at("libOpenCL.so"))
        self.shim(hidden=1)
        self.env["LD_LIBRARY_PATH"] = str(self.folder)  # Where this test's Android keeps its linker.
        self.assertRegex(self.run_sluice("doctor").stdout, r"uses .*/libOpenCL.so \(vendor namespace\)")

    def test_doctor_gives_each_librarys_reason(self):
        self.be_android()
        self.use_icds("/absent/libdriver.so")
        self.write("vendor/lib64/libPVROCL.so", "")
        self.write("vendor/lib64/egl/libGLES_mali.so",
                   Path(SHIM).read_bytes().replace(b"libOpenCL.so.1\0", b"libdeleted.so\0\0"))
        for command in "doctor", "demo":
            output = self.run_sluice(command, status=3).output
            for part in ("libOpenCL.so.1: .*-1001", "libPVROCL.so: .*too short", "mali.so: libdeleted.so",
                         "not installed: .*libOpenCL_adreno.so", "0.icd, which does not load", "pkg install"):
                self.assertRegex(output, part)
        self.run_sluice("--help")

    def test_androids_tools_do_not_make_a_desktop_a_phone(self):
        self.env["ANDROID_ROOT"] = "/opt/android"
        self.use_icds("/absent/libdriver.so")
        self.assertNotIn("pkg install", self.run_sluice("doctor", status=3).output)

    def test_one_gpu_on_two_platforms_mines_once(self):
        self.use_icds(*2 * [Path(POCL).read_text()])
        result = self.run_sluice("self-test", "-a", "sha256d", *self.shim(devices="mali-g52"))
        self.assertIn("GPU 1 is the same as GPU 0", result.stderr)
        self.assertNotIn("GPU 1", result.stdout)


class Mining(MachineTest):
    def test_kernels_go_by_the_architecture_and_not_by_the_driver(self):
        for device, kernel in ("mali-g52", "plain"), ("rx-6800-mesa", "unrolled"), ("rx-6800", "unrolled"):
            log = self.run_sluice("self-test", "-a", "sha256d",
                                  *self.shim(devices=device, dump=self.folder), status=3).stderr
            self.assertEqual(re.search(r"sha256d: kernel (\w+)", log)[1], kernel, device)

    def test_batches_stay_well_below_the_free_memory(self):
        self.write("proc/meminfo", "MemTotal: 8000000 kB\nMemAvailable: 614400 kB\n")
        log = self.run_sluice("self-test", "-a", "lyra2v2-webchain",
                              *self.shim(devices="mali-g52", dump=self.folder), status=3).stderr
        self.assertRegex(log, "held to 32: .* 600 MiB is free(?s:.*) 192 MiB")

    @unittest.skipIf(SANITIZED, "the kernels take the time, and other tests run the same host code")
    def test_the_demo_passes(self):
        """long_phones.py has every family."""
        for phone, algo in ("mali-g52", "cn/upx2"), ("adreno-650", "sha256d"):
            log = self.run_sluice("demo", "-a", algo, "--shares", 1, *self.shim(devices=phone)).stdout
            self.assertNotIn("trying", log)

    def test_a_slow_phone_earns_although_jobs_come_faster_than_its_first_batches_end(self):
        pool = self.start_pool(make_job(difficulty=4))
        trace = self.write("trace", "")
        miner = self.mine(pool, *self.shim(devices="mali-g52", slowdown=2, trace=trace))
        miner.wait_for("passed its self-test")
        launches_at_last_job = 0

        def has_earned_on_two_jobs():
            # Jobs go by the phone's launches, so a busy machine changes nothing.
            nonlocal launches_at_last_job
            if (launches := trace.read_text().count("\n")) >= launches_at_last_job + 12:
                launches_at_last_job = launches
                pool.push_job(make_job(difficulty=4))
            return len({submit.job_id for submit in pool.accepted()}) >= 2

        self.wait_until(has_earned_on_two_jobs)
        self.assertIn("intensity drops to", miner.log)
        self.assertEqual(pool.faulty(), [])
