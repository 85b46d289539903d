"""A CryptoNote pool. Like some real ones, it never answers a keepalive."""
import os
import re

from .login import LoginPool
from .server import cpu_hash


def make_job(algo="cn/upx2", difficulty=8, target_size=8, top_byte=0, **more):
    """With `algo=None`, the job names no algorithm."""
    job = {"blob": (os.urandom(39) + bytes([0, 0, 0, top_byte]) + os.urandom(33)).hex(),
           "job_id": os.urandom(8).hex(),
           "target": ((256**target_size - 1) // difficulty).to_bytes(target_size, "little").hex(), **more}
    return {"algo": algo, **job} if algo else job


class CryptoNotePool(LoginPool):
    make_job = staticmethod(make_job)

    def __init__(self, job=None, default_algo="cn/upx2"):
        super().__init__(job, default_algo)
        self.extensions = []

    def handle(self, connection, request):
        def reply(**result):
            connection.send({"id": request["id"], "error": None, "result": {"status": "OK", **result}})

        if request["method"] == "login":
            self.miners.append(connection)
            reply(id=self._session(connection), job=self.job, extensions=self.extensions)
        elif connection not in self.miners or request["params"]["id"] != self._session(connection):
            self.refuse(connection, request, "Unauthenticated")
        elif request["method"] == "submit":
            verdict = self.judge(request["params"])
            if verdict == "accepted":
                reply()
            else:
                self.refuse(connection, request, f"Rejected share: {verdict}")
            self.record(connection, request, verdict)

    @staticmethod
    def refuse(connection, request, message):
        connection.send({"id": request["id"], "error": {"code": -1, "message": message}})

    def is_good(self, job, params):
        nonce, blob, algo = params["nonce"], job["blob"], self.algo_of(job)
        if not re.fullmatch(r"[0-9a-f]{8}", nonce):
            return False
        if "nicehash" in self.extensions and nonce[6:] != blob[84:86]:
            return False
        if params.get("algo") != (algo if "algo" in self.extensions else None):
            return False
        digest = cpu_hash(algo, blob[:78] + nonce + blob[86:], job.get("height"))
        target = bytes.fromhex(job["target"])
        difficulty = (256**len(target) - 1) // int.from_bytes(target, "little")
        value = int.from_bytes(bytes.fromhex(digest), "little")
        return digest == params["result"] and value * difficulty < 2**256

    def _session(self, connection):
        return f"s{self.connections.index(connection)}"
