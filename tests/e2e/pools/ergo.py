"""An Ergo pool and an Ergo node, for the miniature table. They compute Autolykos2 themselves."""
import hashlib
import json
import os
import threading
from http.server import ThreadingHTTPServer

from .nodes import Handler
from .stratum import StratumPool

PAD = b"".join(number.to_bytes(8, "big") for number in range(1024))


def blake2b(data):
    return hashlib.blake2b(data, digest_size=32).digest()


def mini_hash(message, nonce, height):
    """As a number. The message and the nonce are in hex."""
    rows = 2**26
    for _ in range(614400, height + 1, 51200):
        rows = rows // 100 * 105

    def row(chooser):
        index = int.from_bytes(chooser, "big") % (rows >> 14)
        return blake2b(index.to_bytes(4, "big") + height.to_bytes(4, "big") + PAD)[1:]

    data = bytes.fromhex(message + nonce)
    seed = 2 * blake2b(row(blake2b(data)[24:]) + data)
    total = sum(int.from_bytes(row(seed[k:k + 4]), "big") for k in range(32))
    return int.from_bytes(blake2b(total.to_bytes(32, "big")), "big")


def make_job(difficulty=20000, height=1):
    return {"job_id": os.urandom(4).hex(), "msg": os.urandom(32).hex(), "h": height,
            "b": 2**256 // difficulty}


def is_solved(job, nonce):
    return len(nonce) == 16 and mini_hash(job["msg"], nonce, job["h"]) < job["b"]


class ErgoPool(StratumPool):
    make_job = staticmethod(make_job)

    def subscription(self, connection):
        return [None, "5e1a", 6]

    def announcement(self, job):
        return [self.call("mining.set_difficulty", 1),
                self.call("mining.notify", job["job_id"], job["h"], job["msg"], "", "", 2,
                          str(job["b"]), "", True)]

    def judge(self, connection, params):
        _, job_id, digits, _, nonce = params
        job = self.jobs.get(job_id)
        if not job or nonce != "5e1a" + digits:
            return "invalid"
        return self.verdict(job, (job["msg"], nonce), is_solved(job, nonce))


class NodeHandler(Handler):
    def do_GET(self):
        node = self.server
        self.answer(200, json.dumps({key: node.job[key] for key in ("msg", "b", "h")}, indent=2).encode())

    def do_POST(self):
        node = self.server
        nonce = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["n"]
        if self.path != "/mining/solution" or not is_solved(node.job, nonce):
            node.refused.append(nonce)
            return self.answer(500, {"error": 500, "reason": "internal.error", "detail": "Invalid solution"})
        node.job = make_job(height=node.job["h"] + 1)
        self.answer(200, {})


class ErgoNode(ThreadingHTTPServer):
    """Each block that it accepts brings the next height."""

    def __init__(self, height):
        super().__init__(("127.0.0.1", 0), NodeHandler)
        self.job = make_job(height=height)
        self.refused = []
        self.url = f"127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()
