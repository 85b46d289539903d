"""Keys, logs and reloading."""
import os
import pty
import re
import select
import signal
import subprocess
import termios
from pathlib import Path

from harness import SLUICE, WALLET
from pool_test import NEVER, PoolTest
from pools.webchain import make_job


class Terminal(PoolTest):
    def test_hot_keys_and_the_terminals_mode(self):
        for last_key in "q", "\x03":
            self.press_keys(last_key)

    def press_keys(self, last_key):
        self.need("setsid")
        pool = self.start_pool()
        ours, theirs = pty.openpty()
        mode = termios.tcgetattr(theirs)
        miner = subprocess.Popen(["setsid", "--ctty", SLUICE, "-o", pool.url, "-u", WALLET], cwd=self.folder,
                                 env=self.env, stdin=theirs, stdout=theirs, stderr=theirs)
        self.addCleanup(miner.kill)
        screen = bytearray()

        def shows(words):
            if select.select([ours], [], [], 0)[0]:
                screen.extend(os.read(ours, 65536))
            return words.encode() in screen

        for key, words in (("", "keys: h"), ("", "\033[32mshare accepted"), ("H", "acc/rej/stale"),
                           ("s", "results: "), ("p", "paused on request"),
                           ("c", f"connection: {pool.url}, working"),
                           ("e", "temperature"), ("r", "resumed"), ("", "share accepted"),
                           (last_key, "stopping")):
            if key:
                screen.clear()
            os.write(ours, key.encode())
            self.wait_until(lambda: shows(words), words)
        self.assertEqual(miner.wait(), 0)
        self.assertEqual(termios.tcgetattr(theirs), mode)
        os.close(ours)
        os.close(theirs)


class Logs(PoolTest):
    def test_the_file_is_rotated(self):
        self.write("miner.log", "old\n" * (2**18 - 10))
        self.assertEqual(self.mine(self.start_pool(), "-l", "miner.log", "--log-file-size", 1, "--shares",
                                   1).wait(), 0)
        self.assertIn("share accepted", (self.folder / "miner.log").read_text())
        self.assertTrue((self.folder / "miner.1.log").read_text().startswith("old\n"))

    def test_background(self):
        pool = self.start_pool()
        self.assertEqual(self.mine(pool, "-B", "-l", self.folder / "miner.log").wait(), 0)
        log = str(self.folder / "miner.log")
        [pid] = [int(path.parts[2]) for path in Path("/proc").glob("[0-9]*/cmdline")
                 if self.mentions(path, log)]
        try:
            self.earn(pool)
        finally:
            os.kill(pid, signal.SIGTERM)
        self.wait_until(lambda: "stopping" in Path(log).read_text())

    @staticmethod
    def mentions(path, text):
        try:
            return text.encode() in path.read_bytes()
        except OSError:
            return False


class Reloading(PoolTest):
    def test_good_changes_apply_and_bad_ones_leave_the_old_settings(self):
        def configure(pool, **more):
            self.write("config.json", {"pools": [{"url": pool.url, "user": WALLET}], **more})

        first, second = self.start_pool(), self.start_pool(make_job(difficulty=NEVER))
        configure(first)
        miner = self.start()
        self.earn(first)
        self.write("config.json", "{ broken")
        miner.wait_for("the old settings stay: config.json: line 1")
        configure(second, gpus=[{"index": 0, "kernel": "absent"}])
        miner.wait_for("the old settings stay: .*no kernel")
        self.earn(first)
        configure(first, gpus=[{"index": 0, "intensity": 3}])
        miner.wait_for("intensity 3,")
        self.earn(first, first.push_job())
        self.assertEqual(len(first.connections), 1)
        configure(second, gpus=[{"index": 0, "intensity": 3}], http={"enabled": True})
        miner.wait_for("the API are at")
        self.earn(second, second.push_job())
        self.assertEqual(len(re.findall("passed its self-test", miner.log)), 2)
        self.assertEqual(miner.stop(), 0)
