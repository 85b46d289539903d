"""Mocks of the RPC of coins' nodes."""
import contextlib
import json
import os
import threading
from base64 import b64encode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from .server import cpu_hash


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def handle(self):
        with contextlib.suppress(OSError):
            super().handle()

    def do_POST(self):
        node = self.server.node
        request = self.rpc = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        node.requests.append(request)
        if self.headers["Content-Type"] != "application/json":
            self.answer(415)
        elif node.login and self.headers["Authorization"] != "Basic " + b64encode(node.login).decode():
            self.answer(401)
        elif request["method"] == node.submit_method and node.block_faults:
            node.block_faults.pop(0)(self)
        elif node.fault:
            node.fault(self)
        else:
            self.answer(200, {"jsonrpc": "2.0", "id": request["id"], "result": node.result_of(request)})

    def answer(self, status, body=b"", **headers):
        """Bytes go as they are; anything else goes as JSON."""
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(data), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments):
        pass


class Node:
    """A test may set `fault(handler)`, which then answers in the node's place, and `login`, as b"USER:PASS".
    Each of `block_faults` answers one submitted block in the same way.
    A subclass has `work()`, and `is_block(params)` for the method that `submit_method` names."""

    acceptance = True

    def __init__(self, difficulty, tls=None):
        self.target = 2**256 // difficulty
        self.fault = None
        self.block_faults = []
        self.login = None
        self.requests = []
        self.blocks = 0
        self.refused = []
        self._lock = threading.Lock()
        self._new_block()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.node = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.url = f"127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()

    def result_of(self, request):
        with self._lock:
            if request["method"] != self.submit_method:
                return self.work()
            if not self.is_block(request["params"]):
                self.refused.append(request)
                return False
            self.blocks += 1
            self._new_block()
            return self.acceptance

    def _new_block(self):
        self.header, self.blob = os.urandom(32).hex(), os.urandom(468).hex()

    def meets_target(self, algo, nonce, mix):
        digest, right_mix = cpu_hash(algo, self.header + nonce.removeprefix("0x"), self.blocks).split()
        return nonce.startswith("0x") and mix == right_mix and int(digest, 16) <= self.target


class WebchainNode(Node):
    submit_method = "eth_submitWork"

    def work(self):
        return ["0x" + self.header, self.blob + "00" * 8, f"0x{self.target:064x}"]

    def is_block(self, params):
        nonce, seal, stated = params
        digest = "0x" + cpu_hash("lyra2v2-webchain", self.blob + nonce[2:])
        return seal == "0x" + self.header and stated == digest and int(digest, 16) <= self.target


class EthashNode(Node):
    submit_method = "eth_submitWork"

    def work(self):
        return ["0x" + self.header, "0x" + "00" * 32, f"0x{self.target:064x}", hex(self.blocks)]

    def is_block(self, params):
        nonce, header, mix = params
        return header == "0x" + self.header and self.meets_target("etchash-mini", nonce, mix[2:])


class RavencoinNode(Node):
    submit_method = "pprpcsb"
    algo = "kawpow-mini"

    def work(self):
        return {"height": self.blocks, "target": f"{self.target:064x}", "pprpcheader": self.header}

    def is_block(self, params):
        header, mix, nonce = params
        return header == self.header and self.meets_target(self.algo, nonce, mix)


class FiroNode(RavencoinNode):
    acceptance = "duplicate"
    algo = "firopow-mini"
