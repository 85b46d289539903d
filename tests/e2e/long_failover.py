"""Twenty failovers in every dialect, and one from a node that stalls. It takes about ten minutes."""
import test_failover
from dialects import DIALECTS
from harness import PATIENCE, WALLET
from pool_test import NEVER, PoolTest
from pools.nodes import WebchainNode


class Failover(test_failover.Failover):
    rounds = dict.fromkeys(DIALECTS, 20)


class StalledNode(PoolTest):
    def test_the_backup_takes_over_after_twenty_block_times(self):
        node, backup = WebchainNode(NEVER), self.start_pool()
        self.addCleanup(node.stop)
        miner = self.start("-a", "lyra2v2-webchain", "--duty-cycle", 5, "-o", f"daemon+http://{node.url}",
                           "-o", backup.url, "-u", WALLET)
        self.wait_until(lambda: backup.miners, "the backup", timeout=300 + PATIENCE, interval=1)
        self.assertGreater(self.wait_for_job()["uptime"], 299, miner.log)
        self.earn(backup)
