"""Backup pools. long_failover.py has every dialect."""
from dialects import DIALECTS
from harness import SANITIZED, WALLET
from pool_test import NEVER, PoolTest
from pools import bitcoin, ergo

# Each would cost a kernel's build of its own.
ONLY_IN_THE_LONG_TEST = "zano", "ironfish", "karlsen", "conflux"


class Failover(PoolTest):
    # The client is the same for all, so the cheapest algorithm gets the many rounds.
    rounds = {name: 20 if name == "bitcoin" and not SANITIZED else 1
              for name in DIALECTS if name not in ONLY_IN_THE_LONG_TEST}

    def test_it_never_hangs_or_mixes_up_shares_and_returns_to_the_first(self):
        for name, rounds in self.rounds.items():
            kind, flags, make_job = DIALECTS[name]
            with self.subTest(name):
                first, backup = (self.start_pool(make_job(), kind) for _ in range(2))
                miner = self.start(*flags, "-o", first.url, "-u", WALLET, "-o", backup.url, "-u", WALLET,
                                   "--retry-pause", 0.01)
                for _ in range(rounds):
                    self.one_round(first, backup)
                self.earn(first)
                self.wait_until(lambda: all(connection.closed for connection in backup.connections))
                self.assertEqual(miner.stop(), 0)

    def one_round(self, first, backup):
        self.earn(first)
        in_use = first.connections[-1]
        in_use.muted = True
        sent = len(in_use.requests)
        self.wait_until(lambda: len(in_use.requests) > sent, "a share in flight")
        first.stop()
        self.earn(backup)
        backup.stop()
        first.start()
        self.earn(first)
        backup.start()

    def test_the_backup_is_used_when_the_first_pools_dag_fits_no_gpu(self):
        first = self.start_pool(ergo.make_job(height=2048000), ergo.ErgoPool)
        kind, flags, make_job = DIALECTS["bitcoin"]
        backup = self.start_pool(make_job(), kind)
        self.start("-o", first.url, "-u", WALLET, "-a", "autolykos2", "-o", backup.url, "-u", WALLET, *flags,
                   *self.shim(devices="rx-580"))
        self.earn(backup)

    def test_shares_that_are_days_apart_bring_a_warning(self):
        pool = self.start_pool(bitcoin.make_job(NEVER), bitcoin.BitcoinPool)
        self.mine(pool, "-a", "sha256d", "--duty-cycle", 20).wait_for("shares are expected .* days apart")
