"""TLS, SOCKS5 and IPv6, through the real stunnel and microsocks on loopback."""
import base64
import hashlib
import socket
import ssl
import subprocess

from harness import WALLET
from pool_test import PoolTest
from pools.monerod import free_ports
from pools.nodes import WebchainNode


class Secure(PoolTest):
    def setUp(self):
        super().setUp()
        self.need("openssl", "stunnel4", "microsocks")
        self.pool = self.start_pool()

    def serve(self, port, *command, host="127.0.0.1"):
        def listens():
            try:
                socket.create_connection((host, port)).close()
            except OSError:
                return False
            return True

        server = subprocess.Popen(list(map(str, command)), cwd=self.folder, stderr=subprocess.DEVNULL)
        self.addCleanup(server.wait)
        self.addCleanup(server.kill)
        self.wait_until(listens, command[0])
        return port

    def certify(self, name):
        subprocess.run(f"openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes "
                       f"-subj /CN={name} "
                       f"-keyout {name}.key -out {name}.pem".split(), cwd=self.folder, check=True,
                       stderr=subprocess.DEVNULL)
        return hashlib.sha256(ssl.PEM_cert_to_DER_cert((self.folder / f"{name}.pem").read_text())).digest()

    def start_stunnel(self, host="127.0.0.1", more=""):
        """It shows the certificate of localhost only to those who name that by SNI."""
        self.other_pin, self.pin = self.certify("other.example"), self.certify("localhost")
        [port] = free_ports(1)
        self.write("stunnel.conf", f"""foreground = yes
            syslog = no
            {more}
            [main]
            accept = {host}:{port}
            connect = {self.pool.url}
            cert = other.example.pem
            key = other.example.key
            [named]
            sni = main:localhost
            connect = {self.pool.url}
            cert = localhost.pem
            key = localhost.key
            """)
        return self.serve(port, "stunnel4", "stunnel.conf", host=host)

    def start_proxy(self, *flags):
        [port] = free_ports(1)
        return self.serve(port, "microsocks", "-i", "127.0.0.1", "-p", port, *flags)

    def earn_at(self, url, *flags):
        return self.run_sluice("-o", url, "-u", WALLET, "--shares", 1, *flags).stdout

    def assert_refused(self, words, url, *flags):
        logins = len(self.pool.requests("login"))
        miner = self.start("-o", url, "-u", WALLET, "--retry-pause", 0.05, *flags)
        miner.wait_for(words, count=2)
        miner.stop()
        self.assertEqual(len(self.pool.requests("login")), logins)

    def test_a_pin_in_each_spelling_with_sni(self):
        port = self.start_stunnel()
        for pin in self.pin.hex(), self.pin.hex(":").upper(), base64.b64encode(self.pin).decode():
            self.earn_at(f"stratum+ssl://localhost:{port}", "--tls-fingerprint", pin)
        self.assertIn(f"{self.other_pin.hex()}, which is not checked",
                      self.earn_at(f"127.0.0.1:{port}", "--tls", "--no-tls-verify"))

    def test_no_login_is_sent_on_a_mismatch_or_in_plain_text(self):
        port = self.start_stunnel()
        self.assert_refused(f"is {self.other_pin.hex()}, but .* {self.pin.hex()}", f"127.0.0.1:{port}",
                            "--tls-fingerprint", self.pin.hex())
        self.assert_refused("cannot connect: TLS", self.pool.url, "--tls", "--timeout", 0.3)

    def test_by_default_trust_needs_a_known_certificate_for_the_name(self):
        port = self.start_stunnel()
        self.assert_refused(f"not trusted: self-signed.* --tls-fingerprint {self.pin.hex()}",
                            f"stratum+ssl://localhost:{port}")
        self.env["SSL_CERT_FILE"] = "other.example.pem"
        self.assert_refused("not trusted: IP address mismatch", f"127.0.0.1:{port}", "--tls")
        self.env["SSL_CERT_FILE"] = "localhost.pem"
        self.earn_at(f"localhost:{port}", "--tls-verify")

    def test_the_roots_are_found_where_fedora_keeps_them(self):
        port = self.start_stunnel()
        self.write("root/etc/pki/tls/certs/ca-bundle.crt", (self.folder / "localhost.pem").read_text())
        self.env = {key: value for key, value in self.env.items() if not key.startswith("SSL_CERT_")}
        self.env["SLUICE_SYSROOT"] = str(self.folder / "root")
        self.earn_at(f"stratum+ssl://localhost:{port}")

    def test_a_server_that_cannot_be_served_is_explained(self):
        asks = "verifyChain = yes\nCAfile = localhost.pem"
        for more, words in [("sslVersion = TLSv1\nsecurityLevel = 0", "versions older than 1.2"),
                            (asks, "wants a client certificate, which sluice cannot give$"),
                            (asks + "\nsslVersionMax = TLSv1.2", "wants a client certificate")]:
            self.assert_refused(words, f"stratum+ssl://127.0.0.1:{self.start_stunnel(more=more)}",
                                "--no-tls-verify")

    def test_an_https_node_gets_the_same_checks(self):
        pin = self.certify("localhost").hex()
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self.folder / "localhost.pem", self.folder / "localhost.key")
        node = WebchainNode(4, context)
        self.addCleanup(node.stop)
        url = "https://" + node.url.replace("127.0.0.1", "localhost")
        self.assert_refused(f"not trusted: self-signed.* --tls-fingerprint {pin}", url)
        self.assert_refused("tls-fingerprint says", url, "--tls-fingerprint", "ab" * 32)
        self.assertEqual(node.requests, [])
        self.earn_at(url, "--tls-fingerprint", pin)
        self.env["SSL_CERT_FILE"] = "localhost.pem"
        self.earn_at(url)
        self.assert_refused("IP address mismatch", f"https://{node.url}")

    def test_ipv6(self):
        try:
            socket.create_server(("::1", 0), family=socket.AF_INET6).close()
        except OSError:
            self.skipTest("this machine has no IPv6")
        self.earn_at(f"stratum+tls://[::1]:{self.start_stunnel('::1')}", "--no-tls-verify")

    def test_socks5_alone_and_under_tls(self):
        proxy, port = self.start_proxy(), self.start_stunnel()
        self.earn_at(self.pool.url, "-x", proxy)
        self.earn_at(f"localhost:{port}", "-x", f"127.0.0.1:{proxy}", "--tls-fingerprint", self.pin.hex())

    def test_a_proxy_that_fails_is_never_passed_by(self):
        closed = free_ports(1)[0]
        self.assert_refused(f"cannot connect: SOCKS5 proxy 127.0.0.1:{closed}: connection refused$",
                            self.pool.url, "-x", closed, "--tls")
        self.assert_refused("wants a password", self.pool.url, "-x", self.start_proxy("-u", "a", "-P", "b"))
        self.assert_refused("the pool refuses", f"127.0.0.1:{closed}", "-x", self.start_proxy())
