"""A miner whose terminal, output or disk lets it down."""
import fcntl
import os
import resource
import shutil
import signal
import subprocess

from harness import PATIENCE, SLUICE, WALLET
from pool_test import PoolTest
from pools.bitcoin import BitcoinPool

NOBODY = 65534


class Unattended(PoolTest):
    def setUp(self):
        super().setUp()
        self.pool = self.start_pool(kind=BitcoinPool)
        self.log = self.folder / "miner.log"

    def launch(self, *flags, before=(), **options):
        options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, **options}
        miner = subprocess.Popen([*before, SLUICE, "-a", "sha256d", "-o", self.pool.url, "-u", WALLET,
                                  "--duty-cycle", "20", *map(str, flags)],
                                 cwd=self.folder, env=self.env, **options)
        self.addCleanup(miner.wait)
        self.addCleanup(miner.kill)
        return miner

    def logged(self, words):
        self.wait_until(lambda: self.log.exists() and words in self.log.read_text(), words)

    def test_it_mines_on_while_nobody_reads_and_a_closed_terminal_is_a_stop(self):
        reader, writer = os.pipe()
        self.addCleanup(os.close, reader)
        self.addCleanup(os.close, writer)
        os.write(writer, bytes(fcntl.fcntl(writer, fcntl.F_GETPIPE_SZ)))
        miner = self.launch("-l", "~/miner.log", stdout=writer)
        self.earn(self.pool, count=2)
        for number in signal.SIGUSR1, signal.SIGUSR2, signal.SIGPIPE:
            miner.send_signal(number)
        self.earn(self.pool, self.pool.push_job())
        miner.send_signal(signal.SIGHUP)
        self.assertEqual(miner.wait(PATIENCE), 0)
        self.logged("stopping")

    def test_under_nohup_with_no_streams_it_outlives_a_hangup_and_a_full_log(self):
        self.write(self.log, "x" * 2**23)
        miner = self.launch("-l", self.log, before=("sh", "-c", 'trap "" HUP; exec "$@" <&- >&-', "-"),
                            stderr=subprocess.PIPE)
        self.addCleanup(miner.stderr.close)
        self.earn(self.pool)
        resource.prlimit(miner.pid, resource.RLIMIT_FSIZE, (2**23, -1))
        miner.send_signal(signal.SIGHUP)
        self.earn(self.pool, self.pool.push_job(), count=3)
        self.log.rename(self.folder / "moved.log")
        self.logged("could not be written here in time")
        self.logged("share accepted")
        miner.terminate()
        self.assertEqual(miner.wait(PATIENCE), 0)
        self.assertIn(b"cannot write to stdout", miner.stderr.read())

    def test_a_log_that_cannot_be_written_yet_is_a_warning(self):
        self.write("logs", "a file in the folder's place")
        self.log = self.folder / "logs/miner.log"
        miner = self.start("-a", "sha256d", "-o", self.pool.url, "-u", WALLET, "-l", self.log)
        miner.wait_for("warning: log-file: cannot make the folder .*logs")
        (self.folder / "logs").unlink()
        self.logged("share accepted")

    def test_a_log_in_a_folder_of_anothers_is_never_wiped(self):
        self.write(self.log, "old\n" * 2**18).chmod(0o666)
        self.use_icds()
        program = shutil.copy(SLUICE, self.folder)
        self.folder.chmod(0o555)
        self.addCleanup(self.folder.chmod, 0o700)
        result = subprocess.run([program, "devices", "-l", self.log, "--log-file-size", "1"], cwd=self.folder,
                                env=self.env, capture_output=True, user=NOBODY if os.geteuid() == 0 else None)
        self.assertIn(b"cannot be rotated", result.stderr)
        self.assertEqual(self.log.read_text().count("old\n"), 2**18)
        self.assertIn("error: ", self.log.read_text())
