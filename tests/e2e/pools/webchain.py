"""A Webchain pool. Unlike the real one it judges a share by the job that it names, to tell stale from bad."""
import os
import re

from .login import LoginPool
from .server import cpu_hash


def make_job(algo="lyra2v2-webchain", size=476, difficulty=8):
    """With `algo=None`, the job names no algorithm."""
    job = {"blob": (os.urandom(size - 8) + bytes(8)).hex(), "job_id": os.urandom(16).hex(),
           "target": ((2**64 - 1) // difficulty).to_bytes(8, "little").hex()}
    return {"algo": algo, **job} if algo else job


class WebchainPool(LoginPool):
    make_job = staticmethod(make_job)

    def __init__(self, job=None, default_algo="lyra2v2-webchain"):
        super().__init__(job, default_algo)

    def handle(self, connection, request):
        def reply(result):
            connection.send({"id": request["id"], "jsonrpc": "2.0", "result": result})

        params = request["params"]
        if not all(isinstance(value, str) for value in params.values()):
            connection.hang_up()
        elif request["method"] == "login":
            if not re.fullmatch(r"0x[0-9a-fA-F]{40}", params["login"]):
                return self.refuse(connection, request, "Invalid login")
            self.miners.append(connection)
            reply({"id": "0", "job": self.job, "status": "OK"})
        elif connection not in self.miners:
            self.refuse(connection, request, "Not subscribed")
        elif request["method"] == "submit":
            verdict = self.judge(params)
            reply({"id": "", "job": None, "status": "OK"} if verdict == "accepted" else False)
            self.record(connection, request, verdict)
        elif request["method"] == "keepalived":
            reply(True)
        else:
            self.refuse(connection, request, "Method not found")

    @staticmethod
    def refuse(connection, request, message):
        connection.send({"id": request["id"], "jsonrpc": "2.0", "result": None,
                         "error": {"code": -1, "message": message}})
        connection.hang_up()
        return True

    def is_good(self, job, params):
        if not re.fullmatch(r"[0-9a-f]{16}", params["nonce"]):
            return False
        digest = cpu_hash(self.algo_of(job), job["blob"][:-16] + params["nonce"])
        bound = int.from_bytes(bytes.fromhex(job["target"]), "little")
        return digest == params["result"] and int(digest[:16], 16) < bound
