"""Mines against Iron Fish's own pool and node, which scripts/ironfish.sh installs."""
from harness import ROOT, SLUICE, Miner, SluiceTest
from pools.monerod import free_ports


class IronFish(SluiceTest):
    def test_blocks_join_the_chain(self):
        port = free_ports(1)[0]
        script = ROOT / "tests/e2e/pools/ironfish.js"
        server = Miner(["node", script, SLUICE, self.folder / "chain", str(port)], self.folder, self.env)
        self.addCleanup(server.close)
        wallet = server.wait_for(r"ready for (\w+)")[1]
        miner = self.start("-a", "fishhash-mini", "-o", f"127.0.0.1:{port}", "-u", wallet, "--worker", "rig1",
                           "--timeout", 120)
        server.wait_for("block 4 joined the chain", timeout=600)
        miner.wait_for("accepted", count=3)
        self.assertEqual(miner.stop(), 0, miner.log)
        self.assertEqual(miner.matches("low difficulty|duplicate|malformed|retry in"), [], miner.log)
        self.assertEqual(server.matches("to chain with reason"), [], server.log)
        print(*(it.string for it in server.matches("joined the chain")), *miner.lines[-8:], sep="\n")
