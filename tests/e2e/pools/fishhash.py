"""Pools of Iron Fish and Karlsen, for the miniature dataset."""
import itertools
import os
import struct

from .share_pool import SharePool, Submit
from .server import cpu_hash
from .stratum import StratumPool

NUMBERS = itertools.count()


def make_job(difficulty=5000):
    return {"job_id": next(NUMBERS), "header": os.urandom(180), "difficulty": difficulty}


def judge(pool, algo, job, header, nonce, order):
    if len(nonce) != 16 or not nonce.startswith("64da"):
        return "invalid"
    digest = bytes.fromhex(cpu_hash(algo, header.hex() + nonce).split()[0])
    return pool.verdict(job, (header, nonce), int.from_bytes(digest, order) <= 2**256 // job["difficulty"])


class IronFishPool(SharePool):
    """Like Iron Fish's own, it hangs up on a method that it does not know."""
    make_job = staticmethod(make_job)

    @staticmethod
    def message(method, **body):
        return {"id": next(NUMBERS), "method": method, "body": body}

    def announcement(self, job):
        return [self.message("mining.set_target", target=f"{2**256 // job['difficulty']:064x}"),
                self.message("mining.notify", miningRequestId=job["job_id"], header=job["header"].hex())]

    def handle(self, connection, request):
        body = request.get("body")
        if request["method"] == "mining.subscribe" and body["version"] == 3:
            self.miners.append(connection)
            connection.send(self.message("mining.subscribed", clientId=1, xn="64da"))
            for message in self.announcement(self.job):
                connection.send(message)
        elif request["method"] == "mining.submit":
            job, nonce = self.jobs.get(body["miningRequestId"]), body["randomness"]
            verdict = judge(self, "fishhash-mini", job, job["header"], nonce, "big") if job else "invalid"
            connection.send(self.message("mining.submitted", id=request["id"], result=verdict == "accepted",
                                         message=verdict))
            self.submits.append(Submit(connection, body["miningRequestId"], nonce, None, verdict))
        else:
            connection.hang_up()


class KarlsenPool(StratumPool):
    @staticmethod
    def make_job(difficulty=5000):
        return {"job_id": str(next(NUMBERS)), "header": os.urandom(40), "difficulty": difficulty}

    def subscription(self, connection):
        return [True, "EthereumStratum/1.0.0"]

    def announcement(self, job):
        *words, time = struct.unpack("<5Q", job["header"])
        return [self.call("set_extranonce", "64da", 6),
                self.call("mining.set_difficulty", job["difficulty"] / 2**32),
                self.call("mining.notify", job["job_id"], words, time)]

    def judge(self, connection, params):
        job, nonce = self.jobs.get(params[1]), params[2].removeprefix("0x")
        return judge(self, "karlsenhashv2-mini", job, job["header"], nonce, "little") if job else "invalid"
