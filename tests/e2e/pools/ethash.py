"""Pools of Ethash and its relatives, for the miniature datasets."""
import os

from .share_pool import SharePool, Submit
from .server import cpu_hash
from .stratum import StratumPool

SEEDS = ["00" * 32, "290decd9548b62a8d60345a988386fc84ba6bc95484008f6362f93160ef3e563"]


def make_job(difficulty=200, height=1, epoch=0):
    return {"job_id": os.urandom(4).hex(), "header": os.urandom(32).hex(), "seed": SEEDS[epoch],
            "height": height, "target": (2**256 - 1) // difficulty}


def judge(pool, algo, job, nonce, mix=None):
    if not job or len(nonce) != 16:
        return "invalid"
    digest, right_mix = cpu_hash(algo, job["header"] + nonce, job["height"]).split()
    return pool.verdict(job, (job["header"], nonce), int(digest, 16) <= job["target"]
                        and mix in (None, right_mix))


class KawPowPool(StratumPool):
    make_job = staticmethod(make_job)

    def subscription(self, connection):
        return [None, "5e1a"]

    def announcement(self, job):
        return [self.call("mining.notify", job["job_id"], job["header"], job["seed"], f"{job['target']:064x}",
                          True, job["height"])]

    def judge(self, connection, params):
        _, job_id, nonce, _, mix = params
        job = self.jobs.get(job_id) if nonce.startswith("0x5e1a") else None
        return judge(self, "kawpow-mini", job, nonce[2:], mix[2:])


class EthereumStratumPool(StratumPool):
    make_job = staticmethod(make_job)

    def subscription(self, connection):
        return [["mining.notify", "9d41", "EthereumStratum/1.0.0"], "07c"]

    def announcement(self, job):
        return [self.call("mining.set_difficulty", 0xffff * 2**208 / job["target"]),
                self.call("mining.notify", job["job_id"], job["seed"], job["header"], True)]

    def judge(self, connection, params):
        return judge(self, "etchash-mini", self.jobs.get(params[1]), "07c" + params[2])


class EthProxyPool(SharePool):
    """Like open-etc-pool, it hangs up on a method that it does not know."""
    algo = "etchash-mini"
    make_job = staticmethod(make_job)

    def announcement(self, job):
        return [{"id": 0, "result": ["0x" + job["header"], "0x" + job["seed"], hex(job["target"])]}]

    def handle(self, connection, request):
        method, params, result = request["method"], request["params"], True
        if method == "eth_submitLogin":
            self.miners.append(connection)
        elif method == "eth_getWork":
            result = self.announcement(self.job)[0]["result"]
        elif method == "eth_submitWork":
            job = next((job for job in self.jobs.values() if "0x" + job["header"] == params[1]), None)
            verdict = judge(self, self.algo, job, params[0][2:], params[2][2:])
            self.submits.append(Submit(connection, job and job["job_id"], params[0], request.get("worker"),
                                       verdict))
            result = verdict == "accepted"
        elif method != "eth_submitHashrate":
            return connection.hang_up()
        connection.send({"id": request["id"], "jsonrpc": "2.0", "result": result})


class ZanoPool(EthProxyPool):
    """Like Zano's node, it pushes work with no id."""
    algo = "progpowz-mini"

    def announcement(self, job):
        return [{"result": super().announcement(job)[0]["result"] + [f"0x{job['height']:016x}"]}]
