"""A coin on each GPU, reloads, and work that a GPU cannot do."""
import json
import os
import re
import subprocess
from pathlib import Path

from harness import WALLET
from pool_test import NEVER, PoolTest
from pools import bitcoin, cryptonote, ethash, webchain


def entry(pool, algo, **more):
    return {"url": pool.url, "user": WALLET, "algo": algo, **more}


class Groups(PoolTest):
    def test_each_gpu_earns_at_its_own_pool_and_a_reload_moves_one(self):
        self.steer_pocl(POCL_DEVICES="pthread pthread pthread")
        sha = self.start_pool(bitcoin.make_job(), bitcoin.BitcoinPool)
        lyra = self.start_pool(webchain.make_job(difficulty=4))

        def configure(first, second):
            self.write("config.json", {
                "pools": [entry(sha, "sha256d", devices=first),
                          entry(lyra, "lyra2v2-webchain", devices=second)],
                "retry-pause": 0.05, "print-time": 1})

        configure([0], [1, 2])
        miner = self.start("--http-port", 0, "--duty-cycle", 20)
        for group, gpu in (1, 0), (2, 1), (2, 2):
            self.wait_until(lambda: miner.accepted_shares(gpu, group), f"a share of GPU {gpu}")
        miner.wait_for(r"group 1: total of sha256d: [\d.]+ [kM]H/s")
        miner.wait_for(r"group 2: total of lyra2v2-webchain: [\d.]+ H/s")
        summary = json.loads(miner.ask_api("2/summary"))
        self.assertEqual([(it["algo"], it["gpus"], it["connection"]["pool"]) for it in summary["groups"]],
                         [("sha256d", [0], sha.url), ("lyra2v2-webchain", [1, 2], lyra.url)])
        self.assertEqual(summary["hashrate"], summary["groups"][0]["hashrate"])
        self.assertEqual([len(it["threads"]) for it in json.loads(miner.ask_api("2/backends"))], [1, 2])
        metrics = miner.ask_api("metrics")
        self.assertIn('sluice_pool_up{group="2",algo="lyra2v2-webchain"} 1\n', metrics)

        configure([0, 2], [1])
        self.wait_until(lambda: miner.accepted_shares(2, group=1), "a share of the GPU that has moved")
        self.assertEqual((len(sha.connections), len(lyra.connections)), (1, 1))
        self.assertEqual([it[1] for it in miner.matches(r"GPU (\d): sha256d passed")], ["0", "2"])
        self.assertEqual(len(miner.matches("GPU 1: lyra2v2-webchain passed")), 1)

        configure([0, 2], [1, 2])
        miner.wait_for("the old settings stay: GPU 2 is in the devices of both")
        self.earn(lyra)
        lyra.stop()
        miner.wait_for("group 2: the GPUs idle")
        self.earn(sha, sha.push_job(), 2)
        self.assertEqual(miner.stop(), 0)
        self.assertRegex(miner.log, "group 1: share accepted.* from GPU 2")
        self.need("promtool")
        subprocess.run(["promtool", "check", "metrics"], input=metrics.encode(), check=True)

    def test_what_cannot_work_is_refused_before_any_connection(self):
        self.steer_pocl(POCL_MEMORY_LIMIT="1")
        pool = self.start_pool()
        first = "-o", pool.url, "-u", WALLET, "-a", "lyra2v2-webchain"
        backup = "-o", "127.0.0.1:1", "-u", WALLET, "-a"
        for flags, status, words in (
                (("--pool-devices", 7), 3, "no pool has a GPU"),
                ((*backup, "sha256d", "--kernel", "lanes"), 2, "backup pool 127.0.0.1:1: kernel: "),
                ((*backup, "kawpow"), 3, "backup pool 127.0.0.1:1: kawpow needs at least")):
            self.assertRegex(self.run_sluice(*first, *flags, status=status).stderr, words)
        self.assertEqual(pool.connections, [])

    def test_a_dry_run_refuses_a_gpu_that_two_lists_name(self):
        def dry_run(*lists, status):
            flags = [word for number, gpus in enumerate(lists)
                     for word in ("-o", f"pool{number}.example:3333", "-u", WALLET, "--pool-devices", gpus)]
            return self.run_sluice(*flags, "--dry-run", status=status).stderr

        dry_run("0,1", "2", "1,0", status=0)
        self.assertIn("GPU 1 is in the devices of both pool0.example:3333 (0,1) and pool2.example:3333 (3,1)",
                      dry_run("0,1", "2", "3,1", status=2))

    def test_a_cpu_mines_at_a_real_pool_only_if_it_was_chosen(self):
        proxy = self.start_pool()  # So that the name is never looked up.
        flags = "-o", "pool.example:3333", "-u", WALLET, "-x", proxy.url, "--time-limit", 0.1
        self.steer_pocl(SLUICE_SYSROOT=str(self.folder))
        refusal = "--opencl-platform 0 mines on the CPU"
        for unchosen in (), ("--devices", "0,1,2"):
            self.assertIn(refusal, self.run_sluice(*flags, *unchosen, status=3).stderr)
        self.assertEqual(proxy.connections, [])
        self.assertIn("stopping at the time limit", self.run_sluice(*flags, "--devices", 0).stdout)
        for name, value in ("class", "0x030000"), ("vendor", "0x10de"):
            self.write("sys/bus/pci/devices/0000:01:00.0/" + name, value)
        self.assertIn(refusal, self.run_sluice(*flags, "--devices", 0, status=3).stderr)
        self.run_sluice(*flags, "--opencl-platform", 0)

    def test_a_gpu_that_is_gone_is_shown_and_the_others_mine(self):
        pool, orphan = self.start_pool(bitcoin.make_job(), bitcoin.BitcoinPool), self.start_pool()
        self.write("config.json", {"gpus": [{"index": "0000:09:00.0"}], "pools": [
            entry(pool, "sha256d"), entry(orphan, "lyra2v2-webchain", devices=["0000:09:00.0"])]})
        log = self.run_sluice("--shares", 1).stdout
        self.assertRegex(log, "GPU 0000:09:00.0 +missing ")
        self.assertIn(f"nothing is mined for {orphan.url}", log)

    def test_a_gpu_that_only_a_pool_names_may_be_gone_too(self):
        pool, orphan = self.start_pool(bitcoin.make_job(), bitcoin.BitcoinPool), self.start_pool()
        flags = "-a", "sha256d", "--shares", 1, "-o", pool.url, "-u", WALLET, "--pool-devices", 0, \
            "-o", orphan.url, "-u", WALLET
        self.assertRegex(self.run_sluice(*flags, "--pool-devices", 1).stdout, r"GPU 1\b.* missing ")
        self.assertIn("no GPU is left for it", self.run_sluice(*flags).stdout)
        self.assertEqual(orphan.connections, [])


class Reloads(PoolTest):
    def test_a_file_that_is_saved_during_the_start_is_read(self):
        old, new = self.start_pool(), self.start_pool()
        self.write("config.json", {"pools": [entry(old, "lyra2v2-webchain")]})
        # The start waits at this pipe, in place of the saved tuning, once it has read the settings.
        tuning = Path(self.env["XDG_CACHE_HOME"], "sluice/tuning.json")
        os.mkfifo(tuning)
        self.start()
        with open(tuning, "w"):
            self.write("config.json", {"pools": [entry(new, "lyra2v2-webchain")]})
            tuning.unlink()
        self.wait_until(lambda: new.connections)

    def test_only_what_differs_is_applied(self):
        self.steer_pocl(POCL_DEVICES="pthread pthread")
        lyra = self.start_pool(webchain.make_job(difficulty=NEVER))
        sha = self.start_pool(bitcoin.make_job(), bitcoin.BitcoinPool)
        settings = {"pools": [entry(lyra, "lyra2v2-webchain"), {"url": "127.0.0.1:1", "user": WALLET}],
                    "gpus": [{"index": 0, "kernel": "plain"}, {"index": 1, "strided_index": 0}]}
        reloads = "the settings were reloaded: (.*) changed"

        def reload():
            count = len(miner.matches(reloads))
            self.write("config.json", settings)
            return miner.wait_for(reloads, count + 1)[1]

        self.write("config.json", settings)
        miner = self.start("--duty-cycle", 20, "--retries", 9)
        miner.wait_for("passed its self-test", 2)
        settings["pools"][1]["url"] = "127.0.0.1:2"
        settings["retries"] = 3
        self.assertEqual(reload(), "pools[1].url")
        miner.wait_for("retries.*flag|flag.*retries")
        settings["gpus"][1]["intensity"] = 1
        self.assertEqual(reload(), "gpus[1].intensity")
        miner.wait_for("GPU 1: .*passed its self-test", 2)
        self.assertEqual((len(miner.matches("GPU 0: .*passed")), len(lyra.connections)), (1, 1))

        settings["gpus"] = [{"index": 0, "kernel": "lanes"}]
        settings["pools"] = [entry(sha, "sha256d")]
        self.write("config.json", settings)
        miner.wait_for("the old settings stay: kernel: sha256d has no")
        settings["gpus"] = [{"index": 0, "kernel": "poclbm"}]
        sha.intercept = lambda connection, request: True
        reload()
        miner.wait_for("sha256d passed its self-test", 2)
        sha.intercept = lambda connection, request: False
        self.wait_until(lambda: sha.connections)
        sha.connections[0].hang_up()
        self.earn(sha)
        self.assertNotIn("idle:", miner.log)
        self.assertEqual(miner.stop(), 0)

    def test_a_resume_reaches_a_gpu_that_came_during_the_pause(self):
        self.steer_pocl(POCL_DEVICES="pthread pthread")
        pool = self.start_pool(bitcoin.make_job(), bitcoin.BitcoinPool)
        self.write("config.json", {"pools": [entry(pool, "sha256d", devices=[0])]})
        miner = self.start("--http-port", 0, "--http-no-restricted", "--http-access-token", "sesame")

        def call(method):
            miner.ask_api("json_rpc", {"method": method}, "sesame")
            self.wait_for_status(lambda it: it["paused"] == (method == "pause"), method)

        call("pause")
        self.write("config.json", {"pools": [entry(pool, "sha256d", devices=[1])]})
        self.wait_for_status(lambda it: it["gpus"] == [1], "the reload")
        call("resume")
        self.wait_until(lambda: miner.accepted_shares(1, token="sesame"), "a share of GPU 1")


class Obstacles(PoolTest):
    def test_a_job_that_does_not_fit_is_sat_out(self):
        self.steer_pocl(POCL_MEMORY_LIMIT="1")
        pool = self.start_pool(cryptonote.make_job("cn/upx2"), cryptonote.CryptoNotePool)
        self.write("config.json", {"gpus": [{"algo": "cn-heavy/0", "intensity": 320, "threads": 2}]})
        miner = self.mine(pool, "-a", "cn/upx2", "--print-time", 0.2)
        self.earn(pool)
        pool.push_job(cryptonote.make_job("cn-heavy/0"))
        miner.wait_for("total: idle: intensity: 320 does not fit")
        self.earn(pool, pool.push_job(cryptonote.make_job("cn/upx2")))
        self.assertEqual(miner.stop(), 0)

    def test_a_period_whose_program_does_not_build_is_sat_out(self):
        pool = self.start_pool(ethash.make_job(2000), ethash.KawPowPool)
        miner = self.mine(pool, "-a", "kawpow-mini", *self.shim(faults=self.folder))
        self.earn(pool)
        fault = self.write("unbuildable", "")
        pool.push_job(ethash.make_job(2000, 300))
        self.assertIn("idle: ", self.wait_for_event("card-paused")["text"])
        fault.unlink()
        self.earn(pool, pool.push_job(ethash.make_job(2000, 3)))
        miner.wait_for("resumed")
        self.assertEqual(re.findall("disabled|resumed", miner.log), ["resumed"])
