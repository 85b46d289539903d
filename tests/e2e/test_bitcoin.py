"""The real program against a Bitcoin Stratum pool on 127.0.0.1."""
from harness import PATIENCE
from pool_test import NEVER, PoolTest
from pools.bitcoin import BitcoinPool, make_job


class Bitcoin(PoolTest):
    def start_pool(self, job=None):
        return super().start_pool(job, BitcoinPool)

    def mine(self, pool, *flags):
        return super().mine(pool, "-a", "sha256d", *flags)

    def test_each_job_keeps_its_target(self):
        pool = self.start_pool()
        self.mine(pool)
        self.earn(pool, count=5)
        self.earn(pool, pool.push_job(make_job(2**19, clean=False)), 3)
        self.earn(pool, pool.push_job(), 5)

    def test_two_devices_run_the_kernels_that_they_are_given(self):
        del self.env["XDG_CACHE_HOME"]
        self.steer_pocl(POCL_DEVICES="pthread pthread")
        self.write("config.json", {"gpus": [{"index": 0, "kernel": "poclbm", "vectors": 2},
                                            {"index": 1, "kernel": "diablo", "vectors": 1}]})
        log = self.earn_on_both()
        self.assertRegex(log, "GPU 0: sha256d: kernel plain, .* vectors 2")
        self.assertRegex(log, "GPU 1: sha256d: kernel unrolled, .* vectors 1")
        self.assertEqual(len(list(self.folder.glob(".cache/sluice/kernels/*.bin"))), 2)

    def test_unlike_devices_get_unlike_kernels(self):
        self.steer_pocl(POCL_DEVICES="pthread pthread")
        log = self.earn_on_both(*self.shim(devices="rx-580,mali-g52"))
        self.assertIn("GPU 0: sha256d: kernel unrolled", log)
        self.assertIn("GPU 1: sha256d: kernel plain", log)

    def earn_on_both(self, *flags):
        pool = self.start_pool()
        # One GPU's compile holds up the other.
        miner = self.mine(pool, "--hang-timeout", PATIENCE, "--http-port", 0, *flags)
        self.wait_until(lambda: min(map(miner.accepted_shares, (0, 1))) >= 3, "shares of both GPUs")
        self.assertEqual(pool.faulty(), [])
        return miner.log

    def test_more_results_than_the_buffer_holds_are_reported(self):
        self.mine(self.start_pool(make_job(2)), "--intensity", 4096).wait_for("more than its buffer holds")

    def test_a_redirect_is_followed_only_on_the_same_host_and_until_it_fails(self):
        first, second = self.start_pool(make_job(NEVER)), self.start_pool()
        miner = self.mine(first)
        self.wait_for_login(first)
        first.broadcast(first.call("client.reconnect", "127.0.0.2", second.port, 0))
        miner.wait_for("ignored a request to reconnect")
        first.broadcast(first.call("client.reconnect", "127.0.0.1", str(second.port), 0))
        self.earn(second)
        second.stop()
        self.wait_until(lambda: len(first.connections) == 2)

    def test_a_share_that_the_pool_skips_does_not_end_the_connection(self):
        pool = self.start_pool()
        pool.intercept = lambda _, request: request["id"] == 12
        self.mine(pool, "--timeout", 3).wait_for("a share got no answer")
        self.earn(pool)
        self.assertEqual(len(pool.connections), 1)

    def test_demo(self):
        self.assertIn(" 0 rejected", self.run_sluice("demo", "-a", "sha256d", "--shares", 5).stdout)
