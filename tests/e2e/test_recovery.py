"""Drivers that fail, lie, crash or hang, and caches that are of no use."""
import os
import signal
import time

from pool_test import NEVER, PoolTest
from pools.webchain import make_job

LYRA2 = "-a", "lyra2v2-webchain"


class LostContext(PoolTest):
    def test_it_is_named_and_rebuilt_smaller(self):
        pool = self.start_pool(make_job(difficulty=4))
        miner = self.mine(pool, "--intensity", 8, *self.shim(lose_after=60, losses=1))
        miner.wait_for("try 1 of 3")
        miner.wait_for("intensity 4,")
        self.earn(pool, pool.push_job(), 3)
        self.assertEqual(miner.stop(), 0)
        self.assertRegex(miner.log, r"kernel lyra2_\w+ failed with \w+ \(-14\)")
        self.assertRegex(miner.log, "GPU 0 had 1 driver error")

    def test_if_it_stays_the_device_is_disabled(self):
        miner = self.mine(self.start_pool(), *self.shim(lose_after=1))
        self.assertEqual(miner.wait(), 3)
        self.assertEqual(len(miner.matches(r"error: .*\(-14\)")), 4, miner.log)
        self.assertIn("GPU 0: disabled", miner.log)

    def test_a_reload_that_leaves_only_a_disabled_device_ends_the_run(self):
        self.steer_pocl(POCL_DEVICES="pthread pthread")
        self.write("config.json", {"devices": [0, 1]})
        miner = self.mine(self.start_pool(), "--duty-cycle", 10, *self.shim(lose_after=1, lose_second=1))
        self.assertEqual(self.wait_for_event("card-lost")["gpus"], [1])
        self.write("config.json", {"devices": [1]})
        self.assertEqual(miner.wait(), 3)
        self.assertRegex(miner.log, "were reloaded(?s:.*)no device is left")


class Wrong(PoolTest):
    def test_a_device_that_fails_its_known_answer_never_mines(self):
        for fault in {"edit": "s->c, 24)=>s->c, 25)"}, {"edit": "=>", "drop_after": 1}:
            pool = self.start_pool(make_job(difficulty=1))
            miner = self.mine(pool, *self.shim(**fault))
            self.assertEqual(miner.wait(), 3, miner.log)
            self.assertIn("failed its self-test", miner.log)
            self.assertEqual(pool.submits, [])

    def test_later_wrong_hashes_are_never_submitted_and_disable_it(self):
        pool = self.start_pool(make_job(difficulty=2))
        miner = self.mine(pool, *self.shim(corrupt_after=3))
        self.assertEqual(miner.wait(), 3, miner.log)
        self.assertIn("4 of its last 32 checked hashes were wrong", miner.log)
        self.assertRegex(miner.log, r"(?s)GPU 0 had \d+ wrong hashes.*GPU 0 +disabled  ")
        self.assertEqual(len(miner.matches(" at .*GPU 0: a hash failed the CPU.s check")), 1)  # The event.
        self.assertEqual(pool.faulty(), [])

    def test_later_missing_results_are_reported(self):
        miner = self.mine(self.start_pool(make_job(difficulty=NEVER)), *self.shim(drop_after=3))
        miner.wait_for("a batch ended without a result.*try 1 of 3")

    def test_known_answers_are_checked_again(self):
        self.write("config.json", {"recheck-time": 0.2})
        pool = self.start_pool()
        self.mine(pool, "--verbose").wait_for("passed its self-test again", count=2)
        self.earn(pool)


class Hung(PoolTest):
    def hang_one_of_two(self, *flags):
        self.steer_pocl(POCL_DEVICES="pthread pthread")
        pool = self.start_pool(make_job(difficulty=8))
        miner = self.mine(pool, "--hang-timeout", 8, *flags, *self.shim(hang_after=60))
        miner.wait_for("GPU 1: disabled: it has stopped answering")
        return pool, miner

    def test_the_other_device_goes_on_and_a_signal_still_ends_it(self):
        pool, miner = self.hang_one_of_two()
        self.earn(pool, pool.push_job(), 2)
        self.assertEqual(miner.stop(), 0)
        self.assertRegex(miner.log, "GPU 1 +disabled  ")

    def test_on_gpu_failure_exit(self):
        self.assertEqual(self.hang_one_of_two("--on-gpu-failure", "exit")[1].wait(), 3)

    def test_lolminers_watchdog_exit_gives_the_status_that_its_scripts_restart_on(self):
        self.assertEqual(self.hang_one_of_two("--watchdog", "exit")[1].wait(), 42)


class Builds(PoolTest):
    def setUp(self):
        super().setUp()
        del self.env["XDG_CACHE_HOME"]

    def test_a_build_that_crashed_is_not_repeated(self):
        flags = "self-test", *LYRA2, "--intensity", 2, *self.shim(devices="adreno-650", crash_on="-DLANES=4")
        self.env["ASAN_OPTIONS"] = self.env.get("ASAN_OPTIONS", "") + ":handle_segv=0"  # The crash is meant.
        self.run_sluice(*flags, status=-signal.SIGSEGV)
        for _ in range(2):
            log = self.run_sluice(*flags).stderr
            self.assertRegex(log, "died while building lyra2/lyra2.cl(?s:.*)trying the kernel plain")
        [marker] = self.folder.glob(".cache/sluice/crashes/*")
        os.utime(marker, 2 * (time.time() + 86400,))  # One from the future has expired.
        self.run_sluice(*flags, status=-signal.SIGSEGV)

    def test_pruning_deletes_only_sluices_own_files(self):
        cache = self.folder / ".cache/sluice"
        theirs = [self.write(cache / folder / "notes.bin", "") for folder in ("kernels", "crashes")]
        own = [self.write(cache / f"kernels/{number:032x}.bin", "") for number in range(256)]
        marker = self.write(cache / "crashes" / (16 * "a"), "")
        for age, file in enumerate([*own, marker, *theirs]):
            os.utime(file, 2 * (1e9 - age,))
        self.run_sluice("self-test", "-a", "sha256d")
        self.assertEqual([file for file in (*theirs, *own, marker) if not file.exists()], [own[-1], marker])

    def test_a_kill_in_the_middle_of_a_build_is_no_crash(self):
        miner = self.start("self-test", "-a", "sha256d", *self.shim(build_delay=1000))
        miner.wait_for("building sha256d.*")
        self.wait_until((self.folder / ".cache/sluice/crashes").exists)
        miner.stop(signal.SIGKILL)
        log = self.run_sluice("self-test", "-a", "sha256d", *self.shim(build_delay=0)).stderr
        self.assertNotIn("died", log)

    def test_a_damaged_cache_is_built_again(self):
        self.run_sluice("self-test", *LYRA2)
        [program] = self.folder.glob(".cache/sluice/kernels/*")
        for damaged in program.read_bytes()[:-9], b"":
            program.write_bytes(damaged)
            self.assertIn("is damaged", self.run_sluice("self-test", *LYRA2).stderr)

    def test_another_device_or_driver_does_not_get_a_stale_program(self):
        self.run_sluice("self-test", *LYRA2, "--intensity", 1)
        shim = self.shim(devices="mali-g52")[:2]
        log = self.run_sluice("self-test", *LYRA2, "--intensity", 1, "--strided-index", 0, *shim).stderr
        self.assertNotIn("from the cache", log)

    def test_an_unwritable_cache_is_only_a_warning(self):
        self.write(".cache", "a file, where the folder should be")
        self.assertIn("cannot be cached", self.run_sluice("self-test", *LYRA2).stderr)

    def test_miners_can_share_a_cache(self):
        for miner in [self.start("self-test", *LYRA2) for _ in range(3)]:
            self.assertEqual(miner.wait(), 0, miner.log)
            self.assertNotRegex(miner.log, "died|damaged")
