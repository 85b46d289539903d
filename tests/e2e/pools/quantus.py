"""A Quantus pool. It holds a miner to its extranonce, and answers a late share as HeroMiners does."""
import os
import re

from .login import LoginPool
from .server import cpu_hash


def make_job(difficulty=4000):
    return {"algo": "qpow-poseidon2", "job_id": os.urandom(6).hex(), "mining_hash": os.urandom(32).hex(),
            "extranonce": os.urandom(4).hex(), "difficulty": difficulty,
            "target": f"{(2**512 - 1) // difficulty:0128x}"}


class QuantusPool(LoginPool):
    make_job = staticmethod(make_job)

    def __init__(self, job=None):
        super().__init__(job, "quantus")

    def announcement(self, job):
        return [{"jsonrpc": "2.0", "method": "job", "params": {"clean_jobs": True, "job": job}}]

    def handle(self, connection, request):
        def reply(status, **more):
            connection.send({"id": request["id"], "error": None, "result": {"status": status, **more}})

        if request["method"] == "login":
            self.miners.append(connection)
            reply("OK", id="7577b955", extensions=["keepalive"], job=self.job)
        elif request["method"] == "keepalived":
            reply("KEEPALIVED")
        elif request["method"] == "submit":
            verdict = self.judge(request["params"])
            if verdict in ("accepted", "stale"):
                reply("OK" if verdict == "accepted" else "OK-STALE")
            else:
                connection.send({"id": request["id"], "error": {"code": -1, "message": "Invalid nonce"}})
            self.record(connection, request, verdict)

    def judge(self, params):
        job, nonce = self.jobs.get(params["job_id"]), params["nonce"]
        if not job or not re.fullmatch(r"[0-9a-f]{128}", nonce) or not nonce.startswith(job["extranonce"]):
            return "invalid"
        work = job["mining_hash"] + nonce
        return self.verdict(job, work, self.is_good(job, work, params["result"]))

    def is_good(self, job, work, result):
        return cpu_hash("quantus", work) == result and result < job["target"]
