"""What pools of "login", "job" and "submit" have in common."""
from .share_pool import SharePool, Submit


class LoginPool(SharePool):
    """A subclass also has `is_good(job, params)`."""

    def __init__(self, job, default_algo):
        super().__init__(job)
        self.default_algo = default_algo

    def announcement(self, job):
        return [{"jsonrpc": "2.0", "method": "job", "params": job}]

    def algo_of(self, job):
        return job.get("algo", self.default_algo)

    def judge(self, params):
        job = self.jobs.get(params["job_id"])
        if not job:
            return "invalid"
        work = (self.algo_of(job), job["blob"], job.get("height"), params["nonce"])
        return self.verdict(job, work, self.is_good(job, params))

    def record(self, connection, request, verdict):
        params = request["params"]
        self.submits.append(
            Submit(connection, params["job_id"], params["nonce"], request.get("worker"), verdict))
