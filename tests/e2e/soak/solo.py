"""Solo mining: two nodes that back each other up, and that can fail in several ways."""
import itertools

from pools.share_pool import Submit
from pools.nodes import EthashNode


def hang_up(handler):
    handler.close_connection = True


FAILURES = [hang_up, lambda handler: handler.answer(500), lambda handler: handler.answer(503),
            lambda handler: handler.answer(200)]


class FailingNode(EthashNode):
    """It keeps the same records as a mock pool. While `stuck`, it repeats its work and takes no block."""

    def __init__(self, difficulty):
        super().__init__(difficulty)
        self.stuck = False
        self.submits = []

    def is_block(self, params):
        if self.stuck or params[1] != "0x" + self.header:
            verdict = "stale"
        else:
            verdict = "accepted" if super().is_block(params) else "invalid"
        self.submits.append(Submit(None, params[1], params[0], None, verdict))
        return verdict == "accepted"

    def accepted(self):
        return [submit for submit in list(self.submits) if submit.verdict == "accepted"]

    def faulty(self):
        return [submit for submit in list(self.submits) if submit.verdict == "invalid"]

    def fail_every(self, period, failure):
        """One request in `period` fails, until `start` is called."""
        count = itertools.count()

        def answer(handler):
            if next(count) % period == 0:
                return failure(handler)
            handler.answer(200, {"id": handler.rpc["id"], "result": self.result_of(handler.rpc)})

        self.fault = answer

    def stop(self):
        self.fault = hang_up

    def start(self):
        self.fault = None


class SoloCoin:
    """Like a Coin, but with no lasting connections, and only the miner's own blocks move the chain."""

    job_makers = [None]
    redirects = False

    def __init__(self, difficulty):
        self.pools = [FailingNode(difficulty) for _ in range(2)]

    def entries(self, **more):
        return [{"url": "http://" + node.url, "algo": "etchash-mini", **more} for node in self.pools]

    def new_block(self, make_job):
        pass

    def connections(self):
        return []
