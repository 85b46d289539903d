"""Solo mining on 127.0.0.1: against the real monerod and litecoind, and mocks of other nodes."""
import shutil
import socket
import threading
import unittest

from harness import SluiceTest
from pool_test import NEVER
from pools.litecoind import Litecoind
from pools.monerod import ADDRESS, Monerod, free_ports
from pools.nodes import EthashNode, FiroNode, RavencoinNode, WebchainNode

LYRA2 = "-a", "lyra2v2-webchain"


class SoloTest(SluiceTest):
    def start_mock(self, difficulty=NEVER, fault=None, kind=WebchainNode):
        node = kind(difficulty)
        node.fault = fault
        self.addCleanup(node.stop)
        return node

    def mine(self, url, *flags):
        return self.start("-o", url, "--daemon", "--retry-pause", 0.05, *flags)


@unittest.skipUnless(shutil.which("monerod"), "needs monerod, from the package monero")
class RealNode(SoloTest):
    def setUp(self):
        super().setUp()
        self.need("monerod")
        self.node = Monerod(self.folder, difficulty=4)
        self.addCleanup(self.node.stop)
        self.wait_until(self.node.is_ready, "monerod")

    def test_accepts_three_blocks(self):
        miner = self.start("-o", f"daemon+http://{self.node.url}", "-u", ADDRESS, "-a", "cn/0", "--shares", 3,
                           "--intensity", 4, "--worksize", 1)
        self.assertEqual(miner.wait(), 0, miner.log)
        self.assertEqual(miner.matches("share rejected"), [])
        self.assertGreaterEqual(self.node.call("get_block_count")["count"], 1 + 3)
        self.assertEqual(self.node.call("get_info")["alt_blocks_count"], 0)

    def test_agrees_on_hashes(self):
        blob, height = bytes(range(76)).hex(), 1806261
        for algo, version in ("cn/0", 1), ("cn/1", 7), ("cn/2", 8), ("cn/r", 10):
            theirs = self.node.call("calc_pow", major_version=version, height=height, block_blob=blob,
                                    seed_hash="")
            for where in ["--cpu"], []:
                ours = self.run_sluice("hash", *where, "-a", algo, "--height", height, blob).stdout.strip()
                self.assertEqual(ours, theirs, (algo, where))

    def test_a_refused_address_is_explained(self):
        miner = self.mine(self.node.url, "-u", "4" + ADDRESS[1:], "-a", "cn/upx2")
        miner.wait_for("refuses the wallet address.*Failed to parse wallet address")


class RealRpcServer(SoloTest):
    """Litecoin has no KawPow work, so an error about work shows that the login was accepted."""

    def test_logins_cookies_and_errors(self):
        self.need("litecoind")
        node = Litecoind(self.folder)
        self.addCleanup(node.stop)
        miner = self.mine(node.url, "-a", "kawpow-mini", "--cookie-file", node.cookie)
        node.start()
        miner.wait_for("the node has no work")
        for login, explanation in [("", "wants an RPC login.*--cookie-file"),
                                   ("miner:wrong@", "refuses the RPC login"),
                                   ("miner:open%20sesame@", "the node has no work"),
                                   ("reader:secret@", "status 403.*rpcwhitelist")]:
            other = self.mine(f"http://{login}{node.url}", "-a", "kawpow-mini")
            other.wait_for(explanation)
            other.stop()

        old_cookie = node.cookie.read_text()
        node.stop()
        miner.wait_for("Is it running", count=len(miner.matches("Is it running")) + 1)
        logins = len(miner.matches("the node has no work"))
        node.start()
        miner.wait_for("the node has no work", count=logins + 1)
        self.assertNotEqual(node.cookie.read_text(), old_cookie)
        self.assertNotIn(old_cookie.split(":")[1], miner.log)


class MockNode(SoloTest):
    def test_lyra2_blocks_are_accepted_and_no_proxy_is_used(self):
        node, proxy = self.start_mock(difficulty=4), self.start_mock()
        self.env.update(http_proxy=f"http://{proxy.url}", ALL_PROXY=f"http://{proxy.url}", no_proxy="",
                        NO_PROXY="")
        self.write("config.json", {"pools": [{"url": node.url, "daemon": True}]})
        miner = self.start(*LYRA2, "--shares", 3)
        self.wait_until(lambda: proxy.requests or miner.process.poll() is not None)
        self.assertEqual(proxy.requests, [])
        self.assertEqual(miner.wait(), 0, miner.log)
        self.assertGreaterEqual(node.blocks, 3)
        self.assertEqual(node.refused, [])

    def test_an_ethash_node_gets_blocks_under_the_url_that_people_type(self):
        node = self.start_mock(20000, kind=EthashNode)
        self.run_sluice("-a", "etchash-mini", "-o", f"http://{node.url}", "--shares", 2)
        self.assertEqual((node.blocks, node.refused), (2, []))

    def test_a_ravencoin_node_gets_its_password_and_blocks(self):
        node = self.start_mock(500, kind=RavencoinNode)
        node.login = b"alice:open sesame"
        refused = self.mine(node.url, "-a", "kawpow-mini", "-u", "alice")
        refused.wait_for("refuses the RPC login")
        refused.stop()
        for flags in ([f"http://alice:open%20sesame@{node.url}"],
                      [node.url, "--daemon", "-u", "alice", "-p", "open sesame"]):
            log = self.run_sluice("-a", "kawpow-mini", "--shares", 1, "--verbose", "-o", *flags).output
            self.assertNotIn("sesame", log)
        self.assertEqual((node.blocks, node.refused), (2, []))

    def test_a_block_is_sent_again_until_the_node_rules(self):
        node = self.start_mock(20000, kind=EthashNode)
        node.block_faults = [lambda it: it.answer(500), lambda it: it.answer(503, {"error": "busy"}),
                             lambda it: it.connection.shutdown(socket.SHUT_RDWR), lambda it: it.answer(200)]
        self.run_sluice("-a", "etchash-mini", "-o", f"http://{node.url}", "--shares", 1)
        sent = [it["params"] for it in node.requests if it["method"] == node.submit_method]
        self.assertEqual(sent[:5], 5 * sent[:1])
        self.assertEqual((node.blocks, node.refused), (1, []))

    def test_firo_blocks_count_as_accepted(self):
        node = self.start_mock(500, kind=FiroNode)
        self.run_sluice("-a", node.algo, "-o", f"http://{node.url}", "-u", "WALLET", "--shares", 2)
        self.assertEqual((node.blocks, node.refused), (2, []))

    def test_a_template_of_16_mb_is_mined(self):
        node = self.start_mock(kind=RavencoinNode)
        # It has more values than a reply may have outside its transactions.
        huge = {"transactions": [{"data": "00" * 380, "depends": [1, 2, 3], "fee": 1}] * 20000, **node.work()}
        node.fault = lambda it: it.answer(200, {"result": huge})
        self.mine(node.url, "-a", node.algo, "--daemon-poll-interval", 60000)
        self.wait_for_job()

    def test_a_cookie_file_is_explained_until_it_is_right(self):
        node = self.start_mock(kind=RavencoinNode)
        node.login = b"__cookie__:sesame"
        miner = self.mine(node.url, "-a", "kawpow-mini", "--cookie-file", "cookie", "--verbose")
        miner.wait_for("cookie.*no such file")
        self.write("cookie", "sesame")
        miner.wait_for("must hold one line")
        self.write("cookie", b"\xef\xbb\xbf__cookie__:sesame\r\n")
        self.wait_for_job()
        self.assertNotIn("sesame", miner.log)

    def test_a_node_that_is_down(self):
        miner = self.mine(f"127.0.0.1:{free_ports(1)[0]}", *LYRA2)
        miner.wait_for("connection refused.*Is it running", count=2)

    def test_a_cryptonote_node_that_is_syncing(self):
        busy = {"error": {"code": -9, "message": "Core is busy"}}
        node = self.start_mock(fault=lambda handler: handler.answer(200, busy))
        self.mine(node.url, "-u", ADDRESS, "-a", "cn/upx2").wait_for("still syncing", count=2)

    def test_bad_replies_are_explained_and_mining_resumes(self):
        node, elsewhere = self.start_mock(), self.start_mock()
        miner = self.mine(node.url, *LYRA2, "--timeout", 1, "--daemon-poll-interval", 20)
        self.wait_for_job()
        for fault, explanation in [
                (lambda it: it.answer(200, {"error": {"message": "not ready\x1b[2J"}}), "not ready.*syncing"),
                (lambda it: it.answer(307, Location=f"http://{elsewhere.url}/"), "does not follow"),
                (lambda it: it.answer(401), "RPC login"), (lambda it: it.answer(404), "HTTP status 404"),
                (lambda it: it.answer(403), "status 403.*rpcallowip"),
                (lambda it: it.answer(200, [0] * 100_001), "more than 100000 values"),
                (lambda it: it.answer(500, {"error": {"message": "no peers"}}), "no work.*no peers"),
                (lambda it: it.answer(200, b"<html>"), "broken JSON"),
                (lambda it: it.answer(200, b" " * (33 << 20)), "more than 32 MiB"),
                (lambda it: it.wfile.write(b'{"id":1,"result":null}\n'), "does not speak HTTP"),
                (lambda it: None, "timed out")]:
            node.fault = fault
            miner.wait_for(explanation)
        sessions = len(miner.matches("mining solo"))
        node.fault = None
        miner.wait_for("mining solo", count=sessions + 1)
        self.assertEqual(elsewhere.requests, [])
        self.assertNotIn("\x1b", miner.log)

    def test_a_stop_does_not_wait_for_the_node(self):
        asked = threading.Event()
        node = self.start_mock(fault=lambda handler: asked.set())
        miner = self.mine(node.url, *LYRA2, "--timeout", 3600)
        self.wait_until(asked.is_set, "a request")
        self.assertEqual(miner.stop(), 0, miner.log)
        self.assertIn("stopping", miner.log)

    def test_settings_that_cannot_work_are_refused_before_connecting(self):
        node = self.start_mock()
        for flags, hint in (["-u", ADDRESS], "with -a"), (["-a", "cn/r"], "with -u"):
            self.assertIn(hint, self.run_sluice("-o", node.url, "--daemon", *flags, status=2).stderr)
        self.assertEqual(node.requests, [])
