"""A pool of "mining.subscribe", "mining.authorize" and "mining.notify"."""
from .share_pool import SharePool, Submit


class StratumPool(SharePool):
    """A subclass also has `subscription(connection)`, `announcement(job)` and `judge(connection, params)`."""

    @staticmethod
    def call(method, *params):
        return {"id": None, "method": method, "params": list(params)}

    def handle(self, connection, request):
        def reply(result, error=None):
            connection.send({"id": request["id"], "result": result, "error": error})

        if request.get("method") == "mining.subscribe":
            reply(self.subscription(connection))
        elif request.get("method") == "mining.authorize":
            self.admit(connection)  # Like ckpool, before the reply.
            reply(True)
        elif request.get("method") == "mining.submit":
            params = request["params"]
            verdict = self.judge(connection, params)
            reply(*((True,) if verdict == "accepted" else (None, [20, verdict, None])))
            self.submits.append(Submit(connection, params[1], params[2:], params[0], verdict))

    def admit(self, connection):
        self.miners.append(connection)
        for message in self.announcement(self.job):
            connection.send(message)
