"""Ergo, with the miniature table."""
from harness import WALLET
from pool_test import PoolTest
from pools.ergo import ErgoNode, ErgoPool, make_job

MINI = "-a", "autolykos2-mini"


class Ergo(PoolTest):
    def test_each_height_gets_one_table_however_the_jobs_come(self):
        pool = self.start_pool(make_job(height=614398), ErgoPool)
        miner = self.mine(pool, *MINI, "--verbose")
        self.earn(pool)
        # The same height, the next, and the next with a larger table.
        for height in 614398, 614399, 614400:
            self.earn(pool, pool.push_job(make_job(height=height)))
        self.assertLessEqual(len(miner.matches("building the DAG")), 4, "three, and one ahead")
        # Heights that overtake each other's tables.
        for height in 700000, 614399, 800000:
            job = pool.push_job(make_job(height=height))
        self.earn(pool, job)
        self.assertEqual(miner.stop(), 0)

    def test_a_node_accepts_three_blocks(self):
        node = ErgoNode(height=1950000)
        self.addCleanup(node.stop)
        self.run_sluice("-o", node.url, "--daemon", *MINI, "--shares", 3)
        self.assertGreaterEqual(node.job["h"], 1950003)
        self.assertEqual(node.refused, [])

    def test_a_gpu_that_is_too_small_is_told_what_it_needs(self):
        pool = self.start_pool(make_job(height=2048000), ErgoPool)
        miner = self.start("-o", pool.url, "-u", WALLET, "-a", "autolykos2", *self.shim(devices="rx-580"))
        miner.wait_for(r"autolykos2 needs 8\.2\d? GiB")
