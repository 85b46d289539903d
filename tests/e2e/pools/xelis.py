"""A XELIS pool, with the short extranonce and the old name of the algorithm that some have."""
import os

from .server import cpu_hash
from .stratum import StratumPool

EXTRANONCE, KEY = "5e1a", "24" * 32


def make_job(difficulty=4):
    return {"job_id": os.urandom(4).hex(), "time": 0x1a2bef42100, "header": os.urandom(32).hex(),
            "difficulty": difficulty}


def meets(work, difficulty):
    return int(cpu_hash("xelishashv3", work), 16) * difficulty < 2**256


class XelisPool(StratumPool):
    make_job = staticmethod(make_job)

    def subscription(self, connection):
        return ["", EXTRANONCE, 2, KEY]

    def announcement(self, job):
        return [self.call("mining.set_difficulty", job["difficulty"]),
                self.call("mining.notify", job["job_id"], f"{job['time']:X}", job["header"], "xel/2", True)]

    def judge(self, connection, params):
        _, job_id, nonce = params
        job = self.jobs.get(job_id)
        if not job or len(nonce) != 16:
            return "invalid"
        work = f"{job['header']}{job['time']:016x}{nonce}{EXTRANONCE:0<64}{KEY}"
        return self.verdict(job, work, self.is_good(job, work))

    def is_good(self, job, work):
        return meets(work, job["difficulty"])
