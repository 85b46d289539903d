"""A Bitcoin Stratum pool, which judges shares by hashlib."""
import os
from hashlib import sha256

from .stratum import StratumPool


def make_job(difficulty=2**16, clean=True):
    """The difficulty is in hashes for each share."""
    def noise(size):
        return os.urandom(size).hex()

    return {"job_id": noise(4), "difficulty": difficulty / 2**32, "clean": clean,
            "fields": [noise(32), noise(46), noise(43), [noise(32), noise(32)], noise(4), noise(4), noise(4)]}


def double_hash(data):
    return sha256(sha256(data).digest()).digest()


def flip_words(text):
    return b"".join(bytes.fromhex(text[at:at + 8])[::-1] for at in range(0, len(text), 8))


class BitcoinPool(StratumPool):
    make_job = staticmethod(make_job)

    def subscription(self, connection):
        connection.extranonce = os.urandom(4).hex()
        return [[["mining.notify", "1"]], connection.extranonce, 8]

    def announcement(self, job):
        return [self.call("mining.set_difficulty", job["difficulty"]),
                self.call("mining.notify", job["job_id"], *job["fields"], job["clean"])]

    def judge(self, connection, params):
        _, job_id, extranonce2, time, nonce = params
        if job_id not in self.jobs or len(extranonce2) != 16:
            return "invalid"
        job = self.jobs[job_id]
        previous, start, end, branches, version, bits, _ = job["fields"]
        root = double_hash(bytes.fromhex(start + connection.extranonce + extranonce2 + end))
        for branch in branches:
            root = double_hash(root + bytes.fromhex(branch))
        header = flip_words(version + previous) + root + flip_words(time + bits + nonce)
        value = int.from_bytes(double_hash(header), "little")
        return self.verdict(job, header, value <= 0xffff * 2**208 / job["difficulty"])
