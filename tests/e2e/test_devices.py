"""Devices that are missing, slow, small, many or wrong."""
import re
from pathlib import Path

from harness import POCL, ROOT
from pool_test import NEVER, PoolTest
from pools.bitcoin import BitcoinPool
from pools.webchain import make_job

LYRA2 = "-a", "lyra2v2-webchain"


class Missing(PoolTest):
    def test_no_platform_and_no_loader_say_what_to_install(self):
        self.use_icds()
        self.env["SLUICE_SYSROOT"] = str(self.folder)
        for flags in (), ("--opencl-loader", "/absent/libOpenCL.so"):
            self.assertIn("pocl-opencl-icd", self.run_sluice("demo", *flags, status=3).stderr)

    def test_a_library_that_hangs_is_named_and_the_next_is_tried(self):
        self.use_icds()
        advice = self.run_sluice("doctor", "--hang-timeout", 1, *self.shim(silent=1), status=3)
        self.assertRegex(advice.stderr, "skipping the OpenCL library .*libshim.so: it gave no answer")
        self.assertRegex(advice.stdout, r"libshim.so: it gave no answer.*\n  libOpenCL.so.1: .*-1001")

    def test_nvidias_driver_is_found_with_no_icd_file(self):
        """As in a container. PoCL plays the driver: it too is made for the ICD loader."""
        (self.folder / "empty").mkdir()
        self.steer_pocl(OCL_ICD_VENDORS=str(self.folder / "empty"), LD_LIBRARY_PATH=str(self.folder))
        pocl = next(Path("/usr/lib").glob("*/libpocl.so.2"))
        (self.folder / "libnvidia-opencl.so.1").symlink_to(pocl)
        (self.folder / "pocl").symlink_to(pocl.parent / "pocl")  # Its parts lie beside it.
        log = self.run_sluice("demo", "-a", "sha256d", "--shares", 1).stdout
        self.assertIn("OpenCL comes from libnvidia-opencl.so.1", log)

    def test_doctor_fails_without_a_gpu_and_advises_nothing_that_is_installed(self):
        self.steer_pocl(SLUICE_SYSROOT=str(self.folder))
        self.write("etc/OpenCL/vendors/pocl.icd", "")
        advice = self.run_sluice("doctor", status=3).stdout
        self.assertIn("The PCI bus shows no GPU", advice)
        self.assertNotRegex(advice, "[Ii]nstall")

    def test_an_edit_that_finds_no_text_fails_the_run(self):
        self.run_sluice("self-test", "-a", "sha256d", *self.shim(edit="no such text=>"), status=99)

    def test_a_failed_build_shows_file_line_options_and_version(self):
        text = "INLINE void to_diagonals"
        lines = (ROOT / "src/backend/opencl/cl/lyra2/sponge.cl").read_text().splitlines()
        line = next(number for number, content in enumerate(lines, 1) if text in content)
        log = self.run_sluice("demo", *LYRA2, *self.shim(edit=f"{text}=>nonsense {text}"), status=3).stdout
        for part in f"cl/lyra2/sponge.cl:{line}:", "-DWORKSIZE=", "OpenCL C 1.2":
            self.assertIn(part, log)


class Several(PoolTest):
    def test_two_platforms_mine_with_their_own_settings_and_share_no_nonce(self):
        self.steer_pocl()
        self.use_icds(*2 * [Path(POCL).read_text()])
        self.write("config.json", {"gpus": [{"index": 0, "worksize": 2, "vectors": 2},
                                            {"index": 1, "threads": 2}]})
        pool = self.start_pool(kind=BitcoinPool)
        miner = self.mine(pool, "-a", "sha256d", "--kernel", "plain", "--http-port", 0)
        self.wait_until(lambda: min(map(miner.accepted_shares, (0, 1))) >= 3, "shares of both GPUs")
        self.assertRegex(miner.log, "GPU 0: .*-DWORKSIZE=2 .*-DVECTORS=2")
        self.assertRegex(miner.log, "GPU 1: thread 2: .*-DWORKSIZE=(?!2 )")
        self.assertEqual(pool.faulty(), [])

    def test_an_entry_with_only_an_index_gets_automatic_values(self):
        self.write("config.json", {"gpus": [{"index": 0}]})
        self.assertRegex(self.run_sluice("self-test", *LYRA2, *self.shim(dump=self.folder), status=3).stderr,
                         r"intensity [1-9]\d*, worksize [1-9]")


class Small(PoolTest):
    def test_a_batch_spans_buffers_and_too_large_a_one_is_refused_with_the_limit(self):
        self.steer_pocl(POCL_MEMORY_LIMIT="1")
        refusal = self.run_sluice("demo", *LYRA2, "--intensity", 2000, status=2).stderr
        largest = re.search(r"intensity: 2000 .* that fits is (\d+)", refusal)[1]
        self.assertGreater(int(largest) * 6, 3 * 256)
        result = self.run_sluice("self-test", *LYRA2, "--intensity", largest)
        self.assertIn(f"passed (batch of {largest})", result.stdout)

    def test_a_worksize_above_the_limit_is_lowered_aloud(self):
        self.steer_pocl(POCL_MAX_WORK_GROUP_SIZE="8")
        result = self.run_sluice("self-test", *LYRA2, "--kernel", "lanes", "--worksize", 4,
                                 *self.shim(dump=self.folder), status=3)
        self.assertIn("worksize 4 is lowered to 2", result.stderr)


class Slow(PoolTest):
    def test_jobs_that_outrun_the_batches_bring_a_warning_and_disable_nothing(self):
        pool = self.start_pool(make_job(difficulty=NEVER))
        miner = self.mine(pool, "--intensity", 128, "--print-time", 0.2, *self.shim(slowdown=10))
        miner.wait_for("passed its self-test")

        def warns_after_another_job():
            miner.wait_for("total: ", count=len(miner.matches("total: ")) + 2)
            pool.push_job(make_job(difficulty=NEVER))
            return miner.matches("work is lost")

        self.wait_until(warns_after_another_job, "the warning")
        miner.wait_for(r"GPU 0 +[\d.]+ H/s")
        miner.wait_for("expect a share every")
        self.assertNotIn("disabled", miner.log)
        self.assertEqual(miner.stop(), 0)

    def test_no_call_blocks_while_a_kernel_runs(self):
        pool = self.start_pool(make_job(difficulty=4))
        miner = self.mine(pool, *self.shim(slowdown=5), "--intensity", 4)
        self.earn(pool, count=4)
        self.earn(pool, pool.push_job(), count=2)
        self.assertNotIn("spins", miner.log)
