"""What a package must do on the system that it is made for."""
import socket
import subprocess

from dialects import DIALECTS
from harness import WALLET, Miner
from pool_test import PoolTest
from pools.monerod import free_ports


class PackageTest(PoolTest):
    """A subclass sets `command`, which starts the package's program, and has `trust(certificate)`."""

    def setUp(self):
        super().setUp()
        self.home = self.folder / "größe 矿 und Ü"
        self.home.mkdir()

    def start(self, *arguments):
        miner = Miner([*self.command, *map(str, arguments)], self.home, self.env)
        self.addCleanup(miner.close)
        return miner

    def behind_tls(self, pool):
        def listens():
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", port)) == 0

        [port] = free_ports(1)
        self.write(f"{port}.conf", f"foreground = yes\nsyslog = no\n[pool]\naccept = 127.0.0.1:{port}\n"
                                   f"connect = {pool.url}\ncert = pool.pem\nkey = pool.key\n")
        server = subprocess.Popen(["stunnel4", f"{port}.conf"], cwd=self.folder, stderr=subprocess.DEVNULL)
        self.addCleanup(server.wait)
        self.addCleanup(server.kill)
        self.wait_until(listens, "stunnel")
        return f"stratum+ssl://localhost:{port}"

    def earn_in_every_dialect_over_tls(self):
        def certify(name, arguments):
            subprocess.run(f"openssl req -x509 -newkey rsa:2048 -nodes -keyout {name}.key -out {name}.pem "
                           f"{arguments}".split(), cwd=self.folder, check=True, stderr=subprocess.DEVNULL)

        certify("root", "-subj /CN=root.example")
        for issuer in "", "-CA root.pem -CAkey root.key":
            certify("pool", f"-subj /CN=localhost {issuer}")
            stranger = self.start_pool()
            miner = self.start("-o", self.behind_tls(stranger), "-u", WALLET)
            miner.wait_for("--tls-fingerprint")
            miner.process.kill()
            self.assertEqual(stranger.requests("login"), [])

        self.trust(self.folder / "root.pem")
        for name, (kind, flags, make_job) in DIALECTS.items():
            with self.subTest(name):
                pool = self.start_pool(make_job(), kind)
                miner = self.start("-o", self.behind_tls(pool), "-u", WALLET, "--shares", 2, *flags)
                self.assertEqual(miner.wait(), 0, miner.log)
                self.assertGreaterEqual(len(pool.accepted()), 2)
                self.assertEqual(pool.faulty(), [])
