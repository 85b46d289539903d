"""The commands, as a new user runs them."""
import json
import signal
from hashlib import sha256

from harness import SluiceTest, vectors

LYRA2 = "-a", "lyra2v2-webchain"


class Commands(SluiceTest):
    def test_demo_ends_by_itself(self):
        log = self.run_sluice("demo", "--shares", 3).stdout
        self.assertRegex(log, r"share accepted \(3 accepted, 0 rejected, \d+ stale\) from GPU 0, .* in \d")
        self.assertRegex(log, r"\d+ accepted, \d+ stale, 0 rejected")
        self.assertNotIn("\x1b", log)

    def test_devices_lists_every_device(self):
        self.steer_pocl(POCL_DEVICES="pthread pthread")
        devices = json.loads(self.run_sluice("devices", "--json").stdout)
        self.assertEqual([device["index"] for device in devices], [0, 1])
        self.assertIn(f"1: {devices[1]['name']}", self.run_sluice("devices").stdout)

    def test_the_template_can_be_pasted_and_changes_nothing(self):
        def plan():
            return [line.split("] ")[1] for line in self.run_sluice("self-test", *LYRA2).stderr.splitlines()
                    if "intensity" in line]

        automatic = plan()
        self.write("config.json", "{" + self.run_sluice("devices", "--template").stdout + "}")
        self.assertEqual(len(automatic), 1)
        self.assertEqual(plan(), automatic)

    def test_hash_prints_nothing_but_hashes(self):
        known = [vector for vector in vectors("lyra2") if vector["algo"] == LYRA2[1]][:3]
        for flags in (), ("--cpu",):
            result = self.run_sluice("hash", *LYRA2, *flags, *[vector["input"] for vector in known])
            self.assertEqual(result.stdout.splitlines(), [vector["hash"] for vector in known])

    def test_hash_keeps_the_order_of_many_inputs(self):
        inputs = [number.to_bytes(80, "little").hex() for number in range(1000)]
        expected = [sha256(sha256(bytes.fromhex(it)).digest()).hexdigest() for it in inputs]
        self.assertEqual(self.run_sluice("hash", "-a", "sha256d", *inputs).stdout.split(), expected)

    def test_hash_takes_memory_for_one_work_group(self):
        known = next(vector for vector in vectors("cryptonight") if vector["algo"] == "cn/upx2")
        result = self.run_sluice("hash", "-a", "cn/upx2", "--worksize", 2, known["input"])
        self.assertEqual(result.stdout.strip(), known["hash"])
        self.assertIn("intensity 2, worksize 2", result.stderr)

    def test_bench_prints_one_object_a_line(self):
        [line] = self.run_sluice("bench", *LYRA2, "--seconds", 0.5, "--json", "--threads",
                                 2).stdout.splitlines()
        result = json.loads(line)
        self.assertEqual(result["algo"], LYRA2[1])
        self.assertGreater(result["hashrate"], 0)
        self.assertGreater(result["checked"], 0)

    def test_bench_gives_no_rate_for_wrong_hashes(self):
        result = self.run_sluice("bench", *LYRA2, "--seconds", 0.5, *self.shim(corrupt_after=2), status=1)
        self.assertEqual(result.stdout, "")

    def test_a_signal_ends_any_command_with_0(self):
        for command in ("bench", "--seconds", 1000), ("demo", "--shares", 10**9):
            miner = self.start(*command, *LYRA2)
            miner.wait_for("passed its self-test")
            self.assertEqual(miner.stop(signal.SIGINT), 0, miner.log)

    def test_programs_are_cached_by_their_options(self):
        del self.env["XDG_CACHE_HOME"]
        self.assertIn("built lyra2", self.run_sluice("self-test", *LYRA2).stderr)
        self.assertIn("from the cache", self.run_sluice("self-test", *LYRA2).stderr)
        self.assertIn("built lyra2", self.run_sluice("self-test", *LYRA2, "--worksize", 2).stderr)
        self.assertEqual(len(list(self.folder.glob(".cache/sluice/kernels/*"))), 2)
