"""The real program against a Webchain pool on 127.0.0.1."""
import json
import signal

from harness import WALLET
from pool_test import NEVER, PoolTest
from pools.webchain import make_job


class Mining(PoolTest):
    def test_earns_shares_and_ends_after_the_count(self):
        pool = self.start_pool(make_job(algo=None))
        miner = self.mine(pool, "--shares", 3, "--worker-id", "rig-7")
        self.assertEqual(miner.wait(), 0, miner.log)
        pool.stop()
        self.assertGreaterEqual(len(pool.accepted()), 3)
        self.assertEqual(pool.faulty(), [])
        self.assertEqual({submit.worker for submit in pool.submits}, {"rig-7"})

    def test_version_and_blob_size_change_job_by_job(self):
        pool = self.start_pool()
        miner = self.mine(pool)
        for algo, size in [("lyra2v2-webchain", 76), ("lyra2-webchain", 77), ("lyra2v2-webchain", 83),
                           ("lyra2v2-webchain", 1024)]:
            self.earn(pool, pool.push_job(make_job(algo, size, difficulty=4)))
        self.assertEqual(miner.stop(signal.SIGINT), 0, miner.log)

    def test_results_of_a_replaced_job_are_dropped(self):
        pool = self.start_pool(make_job(difficulty=2))
        self.mine(pool)
        self.earn(pool)
        new = pool.push_job(make_job(difficulty=2))
        self.earn(pool, new, 8)
        # Shares that crossed the new job on the wire are no fault. None may follow a share of the new job.
        ids = [submit.job_id for submit in pool.submits]
        self.assertEqual(set(ids[ids.index(new["job_id"]):]), {new["job_id"]})

    def test_no_nonce_is_used_twice_when_a_job_comes_back(self):
        job = make_job(difficulty=2)
        pool = self.start_pool(job)
        self.mine(pool)
        self.earn(pool, job, 2)
        self.earn(pool, pool.push_job())
        self.earn(pool, pool.push_job(job), 2)
        pool.connections[0].hang_up()
        self.wait_until(lambda: pool.accepted(job)[-1].connection is not pool.connections[0])
        self.assertEqual(pool.faulty(), [])
        # Counting went on from one random start.
        nonces = [int.from_bytes(bytes.fromhex(submit.nonce), "little") for submit in pool.accepted(job)]
        self.assertGreater(min(nonces), 2**24)
        self.assertLess(max(nonces) - min(nonces), 2**24)

    def test_a_rejection_is_logged_with_its_reason(self):
        pool = self.start_pool()
        pool.intercept = lambda connection, request: (
            request["method"] == "submit" and pool.refuse(connection, request, "Duplicate share"))
        self.mine(pool).wait_for("rejected.*Duplicate share")

    def test_keepalives_are_sent_and_are_not_shares(self):
        pool = self.start_pool(make_job(difficulty=NEVER))
        self.write("config.json", {"pools": [{"url": pool.url, "user": WALLET, "keepalive": 0.2}]})
        miner = self.start("--shares", 1)
        self.wait_until(lambda: miner.process.poll() is not None or len(pool.requests("keepalived")) >= 2)
        self.assertIsNone(miner.process.poll(), miner.log)
        self.assertEqual(miner.stop(signal.SIGTERM), 0, miner.log)


class Login(PoolTest):
    def test_a_worker_suffix_is_explained_before_connecting(self):
        pool = self.start_pool()
        result = self.run_sluice("-o", pool.url, "-u", WALLET + ".rig1", status=2)
        self.assertIn("--worker-id", result.output)
        self.assertEqual(pool.connections, [])

    def test_verbose_shows_both_sides_but_never_the_password(self):
        password = 'hunter"2\\\u00e9sesame'
        pool = self.start_pool()
        pool.intercept = lambda connection, request: pool.refuse(
            connection, request, f"no {password} in {json.dumps(request, ensure_ascii=False)}")
        miner = self.mine(pool, "-p", password, "--verbose")
        miner.wait_for("login failed")
        self.assertEqual(pool.requests("login")[0]["params"]["pass"], password)
        self.assertRegex(miner.log, r'> .*"pass":"\*\*\*"')
        self.assertRegex(miner.log, r'< .*"error"')
        self.assertNotRegex(miner.log, "hunter|sesame")


class BadPools(PoolTest):
    def test_hostile_lines_are_explained_and_mining_goes_on(self):
        def job(**changes):
            return {"method": "job", "params": {**make_job(), **changes}}

        pool = self.start_pool(make_job(difficulty=NEVER))
        miner = self.mine(pool)
        cases = [(b'{"id":\xff\x00\n', "broken JSON"), (b"[" * 50000 + b"\n", "levels deep"),
                 (b"a" * 2**20, "longer than 64 KiB"), (job(blob=7), "blob"), (job(blob="abc"), "blob"),
                 (job(target="0" * 16), "zero"), (job(algo="rx/0\x1b[2J"), "does not support.*rx/0"),
                 (b"{}\n" * 100000, "lines a second")]
        for number, (line, explanation) in enumerate(cases, 1):
            self.wait_for_login(pool, number).send(line)
            self.assertRegex(miner.wait_for("(connection lost|cannot mine).*", count=number)[0], explanation)
        self.earn(pool, pool.push_job())
        self.assertNotIn("\x1b", miner.log)

    def test_silence_before_the_login(self):
        pool = self.start_pool()
        pool.intercept = lambda connection, request: connection is pool.connections[0]
        miner = self.mine(pool, "--timeout", 1)
        miner.wait_for("login failed: no answer")
        self.earn(pool)

    def test_silence_in_mid_line(self):
        pool = self.start_pool(make_job(difficulty=NEVER))
        miner = self.mine(pool, "--timeout", 1)
        self.wait_for_login(pool).send(b'{"jsonrpc":"2.0","method":"jo')
        miner.wait_for("a line was left unfinished")
        self.earn(pool, pool.push_job())

    def test_silence_after_a_share(self):
        pool = self.start_pool()
        miner = self.mine(pool, "--timeout", 1)
        self.earn(pool)
        with pool.lock:
            silent = pool.connections[-1]
            silent.muted = True
            old, pool.job = pool.job, make_job(difficulty=NEVER)
        miner.wait_for("no answer to a share")
        miner.wait_for("shares? got no answer")
        self.earn(pool, pool.push_job())
        self.wait_until(lambda: silent.closed, "the miner to hang up")
        later = pool.connections[pool.connections.index(silent) + 1:]
        self.assertEqual([submit for submit in pool.submits
                          if submit.connection in later and submit.job_id == old["job_id"]], [])

    def test_a_backup_serves_until_the_preferred_pool_is_back(self):
        preferred, backup = self.start_pool(), self.start_pool()
        self.mine(preferred, "-o", backup.url, "-u", WALLET, "--retries", 2)
        self.earn(preferred)
        preferred.stop()
        self.earn(backup)
        self.earn(preferred.start())
        self.wait_until(lambda: backup.connections[-1].closed, "the miner to leave the backup")
        self.assertEqual(backup.faulty(), [])
