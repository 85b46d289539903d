"""What tests with a pool share."""
from harness import WALLET, SluiceTest
from pools.webchain import WebchainPool

NEVER = 2**60  # A difficulty at which no share is found.


class PoolTest(SluiceTest):
    def start_pool(self, job=None, kind=WebchainPool):
        pool = kind(job).start()
        self.addCleanup(pool.stop)
        return pool

    def mine(self, pool, *flags):
        return self.start("-o", pool.url, "-u", WALLET, "--retry-pause", 0.05, *flags)

    def wait_for_login(self, pool, count=1):
        self.wait_until(lambda: len(pool.miners) >= count, "a login")
        with pool.lock:  # The pool holds the lock until it has sent its answer.
            return pool.miners[count - 1]

    def earn(self, pool, job=None, count=1):
        """Waits for `count` more accepted shares, and checks that none so far was wrong."""
        wanted = len(pool.accepted(job)) + count
        self.wait_until(lambda: pool.faulty() or len(pool.accepted(job)) >= wanted, "accepted shares")
        self.assertEqual(pool.faulty(), [])
