"""Who the HTTP API answers, and what it does with odd requests."""
import contextlib
import http.client
import socket

from pool_test import NEVER, PoolTest
from pools.webchain import make_job


def has_ipv6():
    with contextlib.suppress(OSError), socket.create_server(("::1", 0), family=socket.AF_INET6):
        return True
    return False


class Guards(PoolTest):
    def serve(self, *flags):
        miner = self.mine(self.start_pool(make_job(difficulty=NEVER)), "--http-port", 0, "--duty-cycle", 5,
                          *flags)
        self.port = miner.api_port

    def ask(self, status, body=None, path="/2/summary", address="127.0.0.1", **headers):
        """Returns the sites that may read the answer."""
        with contextlib.closing(http.client.HTTPConnection(address, self.port, timeout=60)) as connection:
            connection.request("POST" if body else "GET", path, body, headers)
            response = connection.getresponse()
            self.assertEqual(response.status, status, (str(headers)[:99], response.read()))
            return response.headers["Access-Control-Allow-Origin"]

    def test_without_a_token_no_other_site_is_answered(self):
        self.serve()
        for host in "127.0.0.1:1", "LOCALHOST", "[::1]:80":
            self.assertIsNone(self.ask(200, Host=host))
        for host in "rebound.example", "127.0.0.1.example:80", "localhost.example":
            self.ask(403, Host=host)
            self.ask(403, Host=host, path="/")
        self.ask(200, Origin=f"http://127.0.0.1:{self.port}")
        for origin in "https://page.example", "http://127.0.0.1:1", "null":
            self.assertIsNone(self.ask(403, Origin=origin))

    def test_with_a_token_odd_and_slow_requests_are_all_dealt_with(self):
        self.serve("--http-access-token", "sesame", "--http-host", "::" if has_ipv6() else "0.0.0.0")
        right = {"Authorization": "bearer  sesame"}
        self.assertEqual(self.ask(200, Host="rig.example", Origin="https://page.example", **right), "*")
        self.ask(403, Authorization="Bearer SESAME")
        if has_ipv6():
            self.ask(200, address="::1", **right)
        self.ask(200, Cookie="a=" + "b" * 8192, **right)
        self.ask(200, Cookie="a=b; " * 3000, **right)
        self.ask(431, Cookie="a=" + "b" * 20000, **right)
        self.ask(413, iter(20 * [b"x" * 1000]), "/json_rpc", **right)
        for _ in range(300):
            slow = socket.create_connection(("127.0.0.1", self.port))
            self.addCleanup(slow.close)
            slow.sendall(b"GET /metrics HTTP/1.1\r\nHost")
        self.ask(200, path="/metrics", **right)
