"""A Webchain pool. Unlike the real one it judges a share by the job that it names, to tell stale from bad."""
import os
import re
from dataclasses import dataclass

from .server import Connection, LinePool, cpu_hash


def make_job(algo="lyra2v2-webchain", size=476, difficulty=8):
    """With `algo=None`, the job names no algorithm."""
    job = {"blob": (os.urandom(size - 8) + bytes(8)).hex(), "job_id": os.urandom(16).hex(),
           "target": ((2**64 - 1) // difficulty).to_bytes(8, "little").hex()}
    return {"algo": algo, **job} if algo else job


@dataclass
class Submit:
    connection: Connection
    job_id: str
    nonce: str
    worker: str
    verdict: str  # "accepted", "stale", "duplicate" or "invalid".


class WebchainPool(LinePool):
    def __init__(self, job=None, default_algo="lyra2v2-webchain"):
        super().__init__()
        self.default_algo = default_algo
        self.submits = []
        self._jobs = {}
        self._miners = []
        self._seen = set()
        self.push_job(job)

    def push_job(self, job=None):
        with self.lock:
            self.job = job or make_job()
            self._jobs[self.job["job_id"]] = self.job
            for connection in self._miners:
                connection.send({"jsonrpc": "2.0", "method": "job", "params": self.job})
            return self.job

    def accepted(self, job=None):
        return [submit for submit in list(self.submits)
                if submit.verdict == "accepted" and (job is None or submit.job_id == job["job_id"])]

    def faulty(self):
        return [submit for submit in list(self.submits) if submit.verdict in ("duplicate", "invalid")]

    def handle(self, connection, request):
        def reply(result):
            connection.send({"id": request["id"], "jsonrpc": "2.0", "result": result})

        params = request["params"]
        if not all(isinstance(value, str) for value in params.values()):
            connection.hang_up()
        elif request["method"] == "login":
            if not re.fullmatch(r"0x[0-9a-fA-F]{40}", params["login"]):
                return self.refuse(connection, request, "Invalid login")
            self._miners.append(connection)
            reply({"id": "0", "job": self.job, "status": "OK"})
        elif connection not in self._miners:
            self.refuse(connection, request, "Not subscribed")
        elif request["method"] == "submit":
            verdict = self._judge(params)
            reply({"id": "", "job": None, "status": "OK"} if verdict == "accepted" else False)
            self.submits.append(
                Submit(connection, params["job_id"], params["nonce"], request.get("worker"), verdict))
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

    def _judge(self, params):
        job = self._jobs.get(params["job_id"])
        if not job or not re.fullmatch(r"[0-9a-f]{16}", params["nonce"]):
            return "invalid"
        work = (job.get("algo", self.default_algo), job["blob"][:-16] + params["nonce"])
        if work in self._seen:
            return "duplicate"
        self._seen.add(work)
        digest = cpu_hash(*work)
        bound = int.from_bytes(bytes.fromhex(job["target"]), "little")
        if digest != params["result"] or int(digest[:16], 16) >= bound:
            return "invalid"
        return "accepted" if job is self.job else "stale"
