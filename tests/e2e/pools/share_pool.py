"""A pool's record of its jobs, miners and shares."""
from dataclasses import dataclass

from .server import Connection, LinePool


@dataclass
class Submit:
    connection: Connection
    job_id: str
    nonce: str
    worker: str
    verdict: str  # "accepted", "stale", "duplicate" or "invalid".


class SharePool(LinePool):
    """A subclass also has `make_job()`, and `announcement(job)`, which gives a list of messages."""

    def __init__(self, job=None):
        super().__init__()
        self.submits = []
        self.miners = []
        self.jobs = {}
        self._live = set()
        self._seen = set()
        self.push_job(job)

    def push_job(self, job=None):
        with self.lock:
            self.job = job or self.make_job()
            self.jobs[self.job["job_id"]] = self.job
            if self.job.get("clean", True):
                self._live.clear()
            self._live.add(self.job["job_id"])
            for message in self.announcement(self.job):
                self.broadcast(message)
            return self.job

    def broadcast(self, message):
        for connection in self.miners:
            connection.send(message)

    def accepted(self, job=None):
        return [submit for submit in list(self.submits)
                if submit.verdict == "accepted" and (job is None or submit.job_id == job["job_id"])]

    def faulty(self):
        return [submit for submit in list(self.submits) if submit.verdict in ("duplicate", "invalid")]

    def verdict(self, job, work, is_good):
        if work in self._seen:
            return "duplicate"
        self._seen.add(work)
        if not is_good:
            return "invalid"
        return "accepted" if job["job_id"] in self._live else "stale"
