"""Backup pools. long_failover.py has every dialect."""
from dialects import DIALECTS
from harness import SANITIZED, WALLET
from pool_test import PoolTest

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
                                   "--retries", 1, "--retry-pause", 0.01)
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
        backup.start()
