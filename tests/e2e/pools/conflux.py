"""A Conflux pool, for the miniature dataset. Like NiceHash, it sends an extranonce with each job."""
import os

from .share_pool import SharePool, Submit
from .server import cpu_hash


def make_job(difficulty=200, height=1):
    return {"job_id": os.urandom(4).hex(), "header": "0x" + os.urandom(32).hex(), "height": height,
            "target": 2**256 // difficulty}


class ConfluxPool(SharePool):
    make_job = staticmethod(make_job)

    def announcement(self, job):
        return [{"id": 2, "jsonrpc": "2.0", "method": "mining.notify", "xn": "30",
                 "params": [job["job_id"], str(job["height"]), job["header"], hex(job["target"])]}]

    def handle(self, connection, request):
        def reply(result):
            connection.send({"id": request["id"], "jsonrpc": "2.0", "result": result})

        if request["method"] == "mining.subscribe" and len(request["params"]) == 2:
            self.miners.append(connection)
            reply(True)
            connection.send(*self.announcement(self.job))
        elif request["method"] == "mining.submit":
            login, job_id, nonce, header = request["params"]
            verdict = self.judge(self.jobs.get(job_id), nonce, header)
            reply([True] if verdict == "accepted" else [False, verdict])
            self.submits.append(Submit(connection, job_id, nonce, login, verdict))

    def judge(self, job, nonce, header):
        if not job or header != job["header"] or len(nonce) != 18 or not nonce.startswith("0x30"):
            return "invalid"
        digest = cpu_hash("octopus-mini", header[2:] + nonce[2:], job["height"]).split()[0]
        return self.verdict(job, (header, nonce), int(digest, 16) < job["target"])
