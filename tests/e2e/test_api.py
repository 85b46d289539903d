"""The HTTP API, the metrics and the status page."""
import contextlib
import functools
import http.client
import json
import socket
import subprocess

from browser import chromium_command
from harness import PATIENCE, WALLET
from pool_test import PoolTest
from pools.webchain import make_job


class Api(PoolTest):
    def serve(self, *flags, job=None):
        self.pool = self.start_pool(job or make_job(difficulty=16))
        self.miner = self.mine(self.pool, "--http-port", 0, *flags)
        self.port = self.miner.api_port
        self.assertIn(f"http://127.0.0.1:{self.port}/", self.miner.log)

    def ask(self, path, method="GET", body=None, token=None, status=200):
        # Closed at once, or polling would use up the server's connections.
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request(method, path, body, {"Authorization": f"Bearer {token}"} if token else {})
            response = connection.getresponse()
            text = response.read().decode()
        self.assertEqual(response.status, status, text)
        return json.loads(text) if response.headers["Content-Type"] == "application/json" else text

    def test_it_is_off_by_default(self):
        miner = self.mine(self.start_pool(), "--shares", 1)
        miner.wait()
        self.assertNotIn("API", miner.log)

    def test_it_answers_while_the_driver_compiles(self):
        self.steer_pocl(POCL_CACHE_DIR=str(self.folder / "pocl"))
        self.serve()
        self.wait_until(lambda: self.ask("/1/summary")["results"]["shares_good"], "a share")
        self.assertEqual(self.miner.stop(), 0)

    def test_resume_gives_a_disabled_gpu_another_try(self):
        def states():
            return [gpu["state"] for gpu in self.ask("/2/backends")[0]["threads"]]

        self.steer_pocl(POCL_DEVICES="pthread pthread")
        fault = self.write("lose-second", "")
        self.serve("--http-access-token", "sesame", "--http-no-restricted", *self.shim(faults=self.folder))
        self.ask = functools.partial(self.ask, token="sesame")
        self.wait_until(lambda: states() == ["ok", "retired"], "GPU 1 to be disabled")
        fault.unlink()
        self.ask("/json_rpc", "POST", json.dumps({"method": "resume", "id": 1}))
        self.wait_until(lambda: self.miner.accepted_shares(1, token="sesame"), "a share of GPU 1")
        self.assertEqual(states(), ["ok", "ok"])

    def test_what_hiveos_and_prometheus_read_with_a_failed_gpu(self):
        self.steer_pocl(POCL_DEVICES="pthread pthread")
        self.serve(*self.shim(lose_after=1, lose_second=1))
        self.assertEqual(self.wait_for_event("card-lost")["gpus"], [1])
        self.wait_until(lambda: self.ask("/api.json")["hashrate"]["total"][0], "a rate")
        summary = self.ask("/api.json")
        self.assertEqual(summary["hashrate"]["threads"], [summary["hashrate"]["total"], [0, 0, 0]])
        self.assertIsNone(summary["hashrate"]["total"][2])
        self.assertGreater(summary["results"]["shares_good"], 0)
        self.assertEqual(summary["results"]["hashes_total"], 16 * summary["results"]["shares_good"])
        self.assertGreater(summary["connection"]["uptime"], 0)
        self.assertEqual((summary["algo"], summary["connection"]["ip"]), ("lyra2v2-webchain", "127.0.0.1"))
        self.assertNotIn("threads", self.ask("/2/summary")["hashrate"])
        self.assertEqual([gpu["state"] for gpu in self.ask("/2/backends")[0]["threads"]], ["ok", "retired"])
        self.ask("/1/config", status=404)

        metrics = self.ask("/metrics")
        self.assertRegex(metrics, r'sluice_gpu_up\{gpu="1",.*\} 0\n')
        self.need("promtool")
        subprocess.run(["promtool", "check", "metrics"], input=metrics.encode(), check=True)

    def test_control_needs_a_token_and_the_switch(self):
        pause, resume, stop = (json.dumps({"id": 1, "method": name}) for name in ("pause", "resume", "stop"))
        for flags in ("--http-no-restricted",), ("--http-access-token", "sesame"):
            self.serve(*flags)
            self.ask("/json_rpc", "POST", pause, "sesame", status=403)
            self.miner.stop()
        self.serve("--http-no-restricted", "--http-access-token", "sesame")
        self.ask("/1/summary", status=401)
        self.ask("/json_rpc", "POST", pause, "wrong", status=403)
        self.ask("/1/summary", "OPTIONS", status=204)
        self.ask("/json_rpc", "POST", "{", "sesame", status=400)
        self.ask("/json_rpc", "POST", pause, "sesame")
        self.wait_until(lambda: self.ask("/1/summary", token="sesame")["paused"])
        self.ask("/json_rpc", "POST", resume, "sesame")
        self.earn(self.pool)
        self.ask("/json_rpc", "POST", stop, "sesame")
        self.assertEqual(self.miner.wait(), 0)

    def test_slow_and_oversized_requests_stall_nothing(self):
        self.serve()
        for _ in range(40):
            slow = socket.create_connection(("127.0.0.1", self.port))
            self.addCleanup(slow.close)
            slow.sendall(b"GET /1/summary HTTP/1.1\r\nHost")
        self.ask("/json_rpc", "POST", "x" * 5000, status=413)
        self.ask("/" + "x" * 17000, status=414)
        self.earn(self.pool, count=2)
        self.assertEqual(self.ask("/1/summary")["kind"], "miner")

    def test_a_busy_port_is_tried_until_it_is_free(self):
        pool = self.start_pool()
        with socket.create_server(("127.0.0.1", 0)) as squatter:
            self.port = squatter.getsockname()[1]
            miner = self.mine(pool, "--http-port", self.port)
            miner.wait_for("warning: .*cannot listen")
            self.earn(pool)
        miner.wait_for("API are at")
        self.assertEqual(self.ask("/1/summary")["kind"], "miner")

    def test_one_gpu_can_be_paused_and_another_pool_preferred(self):
        def call(method, **params):
            body = json.dumps({"id": 1, "method": method, "params": params})
            return self.ask("/json_rpc", "POST", body, "sesame")

        def states():
            return [gpu["state"] for gpu in self.ask("/2/backends", token="sesame")[0]["threads"]]

        self.steer_pocl(POCL_DEVICES="pthread pthread")
        other = self.start_pool(make_job(difficulty=4))
        self.serve("-o", other.url, "-u", WALLET, "--http-no-restricted", "--http-access-token", "sesame")
        for method, params in (("pause", {"gpu": 2}), ("pause", {"gpu": "1"}), ("pause", {"card": 1}),
                               ("stop", {"gpu": 1}), ("switch_pool", {"pool": "127.0.0.1:1"})):
            self.assertEqual(call(method, **params)["error"]["code"], -32602)
        call("pause", gpu=1)
        self.wait_until(lambda: states() == ["ok", "paused: on request"])
        call("switch_pool", pool=other.url)
        self.earn(other)
        call("resume")
        self.wait_until(lambda: states() == ["ok", "ok"])

    def test_the_page_plots_the_rate_and_keeps_a_pools_text_as_text(self):
        self.need("chromium")
        self.serve("--coin", "MINTME",
                   job={**make_job(difficulty=16), "job_id": "<img src=x onerror=alert(1)>"})
        self.wait_until(lambda: len(self.ask("/history")) > 1)
        page = subprocess.run(chromium_command(self, self.port, "--virtual-time-budget=2000", "--dump-dom"),
                              capture_output=True, text=True, timeout=PATIENCE).stdout
        self.assertIn("job &lt;img src=x onerror=alert(1)&gt;</li>", page)
        self.assertRegex(page, r'<path d="M0,[\d.]+h0[LM][\d.]+,')
        self.assertIn('<td class="text">MINTME</td>', page)
