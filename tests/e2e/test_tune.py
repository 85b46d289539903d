"""sluice tune, and the file that it saves."""
import json
import signal

from harness import SluiceTest

SHA = "-a", "sha256d"
RELEASED = """{"version": 1, "results": [{"device": "%s", "driver": "%s", "algo": "sha256d",
  "hashrate": 1.5e6, "kernel": "plain", "intensity": null, "worksize": 32, "strided_index": null,
  "mem_chunk": null, "threads": 1, "vectors": 2}]}"""


class Tune(SluiceTest):
    def setUp(self):
        super().setUp()
        del self.env["XDG_CACHE_HOME"]
        self.file = self.folder / ".cache/sluice/tuning.json"

    def test_ctrl_c_keeps_the_best_and_a_users_settings_win(self):
        miner = self.start("tune", *SHA, "--seconds", 600)
        miner.wait_for(r"of 600 s\] kernel .*H/s", count=2)
        self.assertEqual(miner.stop(signal.SIGINT), 0)
        saved = json.loads(self.file.read_text())
        saved["results"][0].update(kernel="plain", vectors=2, worksize=32)
        self.file.write_text(json.dumps(saved))
        self.assertIn("worksize 32, vectors 2 (tuned)", self.run_sluice("self-test", *SHA).stderr)
        self.assertIn("worksize 32, vectors 1", self.run_sluice("self-test", *SHA, "--vectors", 1).stderr)
        self.assertNotIn("tuned", self.run_sluice("self-test", *SHA, "--no-tuning").stderr)
        saved["results"][0]["driver"] = "another"
        self.file.write_text(json.dumps(saved))
        self.assertNotIn("tuned", self.run_sluice("self-test", *SHA).stderr)

    def test_a_driver_that_compiles_at_a_larger_launch_costs_no_candidate_its_rate(self):
        miner = self.start("tune", *SHA, "--seconds", 600, "--kernel", "plain", "--vectors", 1, "--verbose",
                           *self.shim(compile_from=1024))
        miner.wait_for(r"of 600 s\] kernel", count=2)
        self.assertEqual(miner.stop(signal.SIGINT), 0)
        events = [match[0] for match in miner.matches("compiled for large|warm-up is over|H/s$|skipped")]
        self.assertEqual(events[:6], 2 * ["compiled for large", "warm-up is over", "H/s"], miner.log)

    def test_the_next_program_is_built_before_the_window_opens(self):
        log = self.run_sluice("bench", "-a", "kawpow-mini", "--seconds", 0.1, "--height", 0,
                              "--intensity", 16, "--verbose", *self.shim(build_delay=2)).stderr
        self.assertLess(log.index("the period that ends at height 5,"), log.index("warm-up is over"), log)

    def test_all_candidates_share_one_dag(self):
        miner = self.start("tune", "-a", "etchash-mini", "--seconds", 600, "--kernel", "plain", "--verbose")
        miner.wait_for(r"of 600 s\] kernel .*H/s", count=2)
        self.assertEqual(miner.stop(signal.SIGINT), 0)
        self.assertEqual(len(miner.matches("building the DAG")), 1, miner.log)

    def test_the_worksize_that_ran_is_the_one_that_is_saved(self):
        result = self.run_sluice("tune", "-a", "cn/upx2", "--seconds", 0.1, "--worksize", 32,
                                 *self.shim(devices="mali-g52"))
        self.assertIn("at the driver's worksize of 16", result.stderr)
        self.assertEqual(json.loads(self.file.read_text())["results"][0]["worksize"], 16)

    def test_a_kernel_with_wrong_hashes_does_not_count(self):
        result = self.run_sluice("tune", *SHA, "--seconds", 3, *self.shim(edit="w[3] += nonce;=>"))
        self.assertRegex(result.stdout, "with kernel plain")

    def test_a_pair_is_scored_by_both_coins_and_its_result_is_used(self):
        pair = "-a", "etchash-mini+quantus", "--dual-intensity", 1
        result = self.run_sluice("tune", *pair, "--seconds", 0.1)
        self.assertRegex(result.stderr, "a score of 1.000, from .*H/s and .*H/s")
        [entry] = json.loads(self.file.read_text())["results"]
        self.assertEqual((entry["algo"], entry["score"]), ("etchash-mini+quantus", 1))
        self.assertIn("(tuned)", self.run_sluice("self-test", *pair).stderr)

    def tune(self, *flags, status=0):
        return self.run_sluice("tune", *SHA, "--seconds", 0.1, *flags, status=status)

    def test_only_faster_settings_replace_the_saved_ones_and_a_bad_entry_harms_no_other(self):
        self.tune()
        [entry] = json.loads(self.file.read_text())["results"]
        bad = [{**entry, "algo": "cn/2", "worksize": 0}, {**entry, "algo": "cn/r", "kernel": "later"}]
        self.write(self.file, {"version": 1, "results": bad + [{**entry, "worksize": 32, "hashrate": 1e15}]})
        before = self.file.read_text()
        result = self.tune("--worksize", 16)
        self.assertRegex(result.stderr, "cn/2.* is ignored: worksize(?s:.*)cn/r.* is ignored: kernel")
        self.assertRegex(result.stdout, "worksize 32.*as saved before")
        self.assertEqual(self.file.read_text(), before)
        self.assertRegex(self.tune().stderr, r"^[^\0]*? of 0 s\] [^\n]*worksize 32.*H/s\n.* of 0 s\] ")
        self.assertEqual(json.loads(self.file.read_text())["results"][:2], bad)

    def test_a_file_of_the_first_release_is_used_whole(self):
        self.tune()
        [here] = json.loads(self.file.read_text())["results"]
        self.write(self.file, RELEASED % (here["device"], here["driver"]))
        log = self.run_sluice("self-test", *SHA).stderr
        self.assertRegex(log, r"kernel plain.*worksize 32, vectors 2 \(tuned\)")
        self.assertNotIn("ignored", log)

    def test_no_damaged_file_is_lost_and_a_later_format_is_left_alone(self):
        texts = ['{"version": 1, "res', "[]"]
        for text in texts:
            self.write(self.file, text)
            self.assertIn("is ignored", self.tune().stderr)
        self.assertEqual([path.read_text() for path in sorted(self.file.parent.glob("*.damaged*"))], texts)
        self.write(self.file, {"version": 2})
        result = self.tune(status=1)
        self.assertRegex(result.stderr, "cannot be saved.*later version")
        self.assertIn("H/s (+0.0% over the automatic settings) with kernel", result.stdout)
        self.assertEqual(json.loads(self.file.read_text()), {"version": 2})

    def test_a_file_that_cannot_be_read_stays_where_it_is(self):
        self.file.mkdir(parents=True)
        self.assertRegex(self.tune(status=1).stderr, "is ignored: cannot read .*tuning.json: ")
        self.assertEqual(list(self.file.parent.glob("tuning*")), [self.file])

    def test_bench_counts_only_batches_that_end_before_their_job(self):
        flags = "bench", "-a", "lyra2v2-webchain", "--intensity", 64, "--seconds", 0.1, "--json"
        self.assertEqual(json.loads(self.run_sluice(*flags, "--job-time", 0.1, *self.shim(slowdown=3)).stdout)
                         ["useful_hashrate"], 0)
        result = json.loads(self.run_sluice("bench", *SHA, "--seconds", 0.1, "--job-time", 3, "--jobs", 1,
                                            "--json").stdout)
        self.assertGreater(result["useful_hashrate"], 0)
        self.assertIn("needs --job-time", self.run_sluice("bench", *SHA, "--jobs", 3, status=2).stderr)
