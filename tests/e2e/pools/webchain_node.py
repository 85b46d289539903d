"""A mock of a Webchain node's RPC."""
import contextlib
import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from .server import cpu_hash


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def handle(self):
        with contextlib.suppress(OSError):
            super().handle()

    def do_POST(self):
        node = self.server.node
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        node.requests.append(request)
        if self.headers["Content-Type"] != "application/json":
            self.answer(415)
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


class WebchainNode:
    """A test may set `fault(handler)`, which then answers in the node's place."""

    def __init__(self, difficulty):
        self.target = 2**256 // difficulty
        self.fault = None
        self.requests = []
        self.blocks = 0
        self.refused = []
        self._lock = threading.Lock()
        self._new_work()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.node = self
        self.url = f"127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()

    def result_of(self, request):
        with self._lock:
            if request["method"] == "eth_getWork":
                return [self._seal, self._blob + "00" * 8, f"0x{self.target:064x}"]
            nonce, seal, stated = request["params"]
            digest = "0x" + cpu_hash("lyra2v2-webchain", self._blob + nonce[2:])
            if seal != self._seal or stated != digest or int(digest, 16) > self.target:
                self.refused.append(request)
                return False
            self.blocks += 1
            self._new_work()
            return True

    def _new_work(self):
        self._seal, self._blob = "0x" + os.urandom(32).hex(), os.urandom(468).hex()
