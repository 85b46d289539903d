"""The books of a pool of "login", "job" and "submit"."""
from dataclasses import dataclass

from .server import Connection, LinePool


@dataclass
class Submit:
    connection: Connection
    job_id: str
    nonce: str
    worker: str
    verdict: str  # "accepted", "stale", "duplicate" or "invalid".


class LoginPool(LinePool):
    """A subclass also has `make_job()` and `is_good(job, params)`."""

    def __init__(self, job, default_algo):
        super().__init__()
        self.default_algo = default_algo
        self.submits = []
        self.miners = []
        self._jobs = {}
        self._seen = set()
        self.push_job(job)

    def push_job(self, job=None):
        with self.lock:
            self.job = job or self.make_job()
            self._jobs[self.job["job_id"]] = self.job
            for connection in self.miners:
                connection.send({"jsonrpc": "2.0", "method": "job", "params": self.job})
            return self.job

    def accepted(self, job=None):
        return [submit for submit in list(self.submits)
                if submit.verdict == "accepted" and (job is None or submit.job_id == job["job_id"])]

    def faulty(self):
        return [submit for submit in list(self.submits) if submit.verdict in ("duplicate", "invalid")]

    def algo_of(self, job):
        return job.get("algo", self.default_algo)

    def judge(self, params):
        job = self._jobs.get(params["job_id"])
        if not job:
            return "invalid"
        work = (self.algo_of(job), job["blob"], job.get("height"), params["nonce"])
        if work in self._seen:
            return "duplicate"
        self._seen.add(work)
        if not self.is_good(job, params):
            return "invalid"
        return "accepted" if job is self.job else "stale"

    def record(self, connection, request, verdict):
        params = request["params"]
        self.submits.append(
            Submit(connection, params["job_id"], params["nonce"], request.get("worker"), verdict))
