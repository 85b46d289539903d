"""The real program against a CryptoNote pool on 127.0.0.1."""
from pool_test import NEVER, PoolTest
from pools.cryptonote import CryptoNotePool, make_job


class CryptoNote(PoolTest):
    def start_pool(self, job=None):
        return super().start_pool(job, CryptoNotePool)

    def mine(self, pool, *flags):
        return self.start("-o", pool.url, "-u", "alice+5000", "--retry-pause", 0.05, *flags)

    def test_the_pool_switches_algorithm_in_mid_connection(self):
        pool = self.start_pool(make_job("cn/upx2", target_size=4, top_byte=0xc4))
        pool.extensions = ["algo", "nicehash", "keepalive"]
        miner = self.mine(pool, "--timeout", 600)  # This pool is slow to judge.
        self.earn(pool, count=2)
        self.earn(pool, pool.push_job(make_job("cn-pico")), 2)
        self.assertEqual(miner.stop(), 0, miner.log)
        self.assertEqual([login["params"]["login"] for login in pool.requests("login")], ["alice+5000"])

    def test_cn_r_follows_the_height(self):
        job = make_job("cn/r", difficulty=2, height=1806260)
        pool = self.start_pool(job)
        self.mine(pool, "--intensity", 2, "--worksize", 1)
        self.earn(pool)
        self.earn(pool, pool.push_job({**job, "job_id": "next", "height": 1806261}))

    def test_xmrig_amds_automatic_variant_follows_the_blocks_version(self):
        job = make_job(None, NEVER)
        pool = self.start_pool({**job, "blob": "08" + job["blob"][2:]})
        self.mine(pool, "-a", "cryptonight", "--variant", "auto")
        self.assertEqual(self.wait_for_job()["algo"], "cn/2")

    def test_a_forgotten_session_is_renewed(self):
        pool = self.start_pool(make_job(algo=None))
        self.mine(pool, "-a", "cn/upx2")
        self.earn(pool)
        with pool.lock:
            pool.miners.clear()
        self.earn(pool)
        self.assertEqual(len(pool.connections), 2)

    def test_keepalives_need_no_answer(self):
        pool = self.start_pool(make_job(difficulty=NEVER))
        self.write("config.json", {"pools": [{"url": pool.url, "user": "alice", "keepalive": 0.1}]})
        self.start("--timeout", 1)
        self.wait_until(lambda: len(pool.requests("keepalived")) >= 15)
        self.assertEqual(len({request["params"]["id"] for request in pool.requests("keepalived")}), 1)

    def test_jobs_that_cannot_be_mined_are_explained_and_a_backup_serves(self):
        randomx, nameless, backup = (self.start_pool(make_job(algo)) for algo in ("rx/0", None, "cn/upx2"))
        miner = self.mine(randomx, "-o", nameless.url, "-u", "B", "-o", backup.url, "-u", "C", "--retries", 1)
        miner.wait_for(f"{randomx.url}: cannot mine for this pool.*rx/0.*RandomX")
        miner.wait_for(f"{nameless.url}: .*names no algorithm.* -a")
        self.earn(backup)
