"""A miner that is left alone, and what it can tell afterwards."""
import json
import re
import signal
import stat
import time
from pathlib import Path

from harness import SANITIZED, WALLET
from machine import MachineTest
from pool_test import NEVER
from pools.bitcoin import BitcoinPool, make_job

HWMON = "sys/bus/pci/devices/0000:03:00.0/hwmon/hwmon4/"
SLACK = 2 if SANITIZED else 1  # The statistics are updated four times a second.


class TimedPool(BitcoinPool):
    """It records from when to when it has served each miner."""

    def __init__(self, job=None):
        self.spells = []
        super().__init__(job)

    def _serve(self, connection):
        start = time.monotonic()
        super()._serve(connection)
        self.spells.append((start, time.monotonic()))


class SupervisionTest(MachineTest):
    def setUp(self):
        super().setUp()
        self.write("config.json", {"sensor-time": 0.05})
        self.install("tell", 'echo "$SLUICE_EVENT $SLUICE_TEXT" >> events')

    def start_pool(self, job=None, kind=TimedPool):
        return super().start_pool(job, kind)

    def mine(self, pool, *flags):
        return self.start("-a", "sha256d", "-o", pool.url, "-u", WALLET, "--duty-cycle", 20, *flags)

    def status(self):
        return json.loads(self.run_sluice("status", "--json").stdout)

    def events(self):
        path = self.folder / "events"
        return [line.split(" ", 1) for line in path.read_text().splitlines()] if path.exists() else []


class Watchdog(SupervisionTest):
    def pass_time(self, seconds=2.5):
        """A phase must outlast the slack, or it would prove nothing."""
        time.sleep(seconds * SLACK)

    def settle(self, pool):
        """Ends the shares, so that none is cut off between the pool's counts and the miner's."""
        job = pool.push_job(make_job(NEVER))
        self.wait_for_status(lambda it: it["connection"]["job"] == job["job_id"])

    def test_the_summary_of_a_troubled_run_agrees_with_the_pools(self):
        self.replace(HWMON + "temp1_input", 60000)
        self.replace(HWMON + "power1_average", 120 * 10**6)
        main, backup = self.start_pool(), self.start_pool()
        backup.stop()
        miner = self.mine(main, "-o", backup.url, "-u", WALLET, "--retries", 1, "--retry-pause", 0.01,
                          "--pause-temp", 85, "--watchdog-time", 3, "--on-event", "tell", "--kernel", "plain",
                          *self.shim(devices="rx-580", faults=self.folder))
        self.earn(main, count=3)
        miner.wait_for("expect a share every")
        self.pass_time(3)  # For the watchdog to learn the usual rate.
        self.write("slow", "")  # It spares a GPU that a busy machine has slowed, and so restarted, already.
        self.assertEqual(self.wait_for_event("rate-low")["gpus"], [0])
        miner.wait_for("passed its self-test", 2)
        self.earn(main, count=3)

        self.replace(HWMON + "temp1_input", 90000)
        hot = time.monotonic()
        self.pass_time()
        self.assertRegex(self.run_sluice("status").stdout,
                         r"(?s)GPU 0 paused: .* 85 C.*GPU 0 .* 90 C .*120 W")
        self.replace(HWMON + "temp1_input", 60000)
        hot = time.monotonic() - hot
        self.earn(main)

        def refuse_one(connection, request):
            if request["method"] != "mining.submit" or not refusals:
                return False
            connection.send({"id": request["id"], "result": None, "error": refusals.pop()})
            return True

        refusals = [[21, "Job not found", None], [23, "Low difficulty share", None]]
        main.intercept = refuse_one
        self.wait_until(lambda: not refusals)
        self.settle(main)
        main.stop()
        self.pass_time()
        backup.start()
        self.earn(backup)
        self.pass_time()
        self.settle(backup)
        main.start()
        self.wait_until(lambda: backup.spells)
        self.earn(main, main.push_job())
        self.settle(main)

        summary = self.status()
        told = self.run_sluice("stop").stdout
        self.assertEqual(miner.wait(), 0)
        main.stop()
        for pool, refused in (main, 1), (backup, 0):
            [counts] = [it for it in summary["pools"] if it["pool"] == pool.url]
            self.assertEqual((counts["accepted"], counts["invalid"]), (len(pool.accepted()), refused))
            self.assertGreaterEqual(counts["stale"], len(pool.submits) - len(pool.accepted()) + refused)
            for text in miner.log, told:
                self.assertRegex(text, rf"{pool.url}: {counts['accepted']} accepted, {refused} rejected")
        (first, _), [second], times = main.spells, backup.spells, summary["time"]
        self.assertAlmostEqual(times["offline"], second[0] - first[1], delta=SLACK)
        self.assertAlmostEqual(times["backup"], second[1] - second[0], delta=SLACK)
        self.assertAlmostEqual(times["paused"], hot, delta=SLACK)
        self.assertAlmostEqual(times["mining"] + times["paused"] + times["offline"], summary["uptime"] + 0.5,
                               delta=SLACK)
        self.assertAlmostEqual(summary["energy_wh"] * 3600 / 120, summary["uptime"], delta=2 * SLACK)
        paid = summary["paid"]
        self.assertAlmostEqual(paid["rate"] * paid["seconds"] / 2**16, summary["results"]["shares_good"],
                               delta=1)

        kinds = [kind for kind, _ in self.events()]
        self.assertEqual([it["event"] for it in summary["events"]] + ["stopped"], kinds)
        self.assertRegex(" ".join(kinds),
                         "rate-low.* card-paused card-resumed .*pool-down.* backup .*pool-up .*stopped")
        for _, text in self.events():
            self.assertIn(text, miner.log)
        self.assertIn("stopping on request", miner.lines[-1])

    def test_a_pool_that_answers_but_never_pays_is_dialled_again(self):
        pool = self.start_pool(make_job(2**12))
        pool.intercept = lambda connection, request: request["method"] == "mining.submit"
        self.mine(pool, "--watchdog-time", 0.5, "--timeout", 600)
        self.assertIn(f"{pool.url}: it has accepted no share", self.wait_for_event("no-shares")["text"])
        self.wait_until(lambda: len(pool.connections) > 1)


class Runs(SupervisionTest):
    def test_status_stop_a_second_miner_and_a_crash(self):
        for command in "status", "stop":
            self.assertIn("no miner of this user", self.run_sluice(command, status=1).stderr)
        pool = self.start_pool(make_job(NEVER))
        first = self.mine(pool)
        self.wait_for_job()
        runs = Path(self.env["XDG_CACHE_HOME"]) / "sluice/runs"
        self.assertEqual(stat.S_IMODE(runs.stat().st_mode), 0o700)
        second = self.mine(pool)
        second.wait_for(f"GPU 0: another sluice, process {first.process.pid}, mines on it too")
        self.wait_for_job()
        self.assertEqual(first.stop(signal.SIGKILL), -signal.SIGKILL)
        self.assertEqual(self.status()["connection"]["pool"], pool.url)
        self.run_sluice("stop")
        self.assertEqual(second.wait(), 0)
        self.run_sluice("status", status=1)

        flags = "-a", "sha256d", "-o", pool.url, "-u", WALLET, "--time-limit", 0.1
        self.assertRegex(self.run_sluice(*flags).stdout,
                         r"ended in a crash.* last alive at \d{4}-\d\d-\d\d \d\d:")
        self.assertNotRegex(self.run_sluice(*flags).stdout, "ended in a crash|another sluice")
        self.assertEqual(list(runs.iterdir()), [])

    def test_a_suspension_is_nobodys_fault(self):
        pool = self.start_pool()
        miner = self.mine(pool, "--timeout", 3, "--hang-timeout", 3)
        self.earn(pool)
        miner.process.send_signal(signal.SIGSTOP)
        time.sleep(4)
        miner.process.send_signal(signal.SIGCONT)
        miner.wait_for("the miner was stopped")
        self.wait_until(lambda: len(pool.connections) > 1)
        self.earn(pool, pool.push_job())
        summary = self.status()
        self.assertEqual((summary["connection"]["failures"], miner.matches("error")), (0, []))
        self.assertGreater(summary["time"]["paused"], 3.9)

    def test_it_mines_only_in_its_hours_and_a_slow_program_holds_nothing_up(self):
        def configure(first, last):
            now = time.localtime().tm_hour
            self.write("config.json", {"hours": f"{(now + first) % 24:02}:00-{(now + last) % 24:02}:00"})

        self.install("tell", 'echo "$SLUICE_EVENT -" >> events; [ $SLUICE_EVENT = stopped ] || sleep 1000')
        configure(2, 4)
        pool = self.start_pool()
        miner = self.mine(pool, "--print-time", 0.2, "--on-event", "tell")
        self.wait_for_job()
        miner.wait_for(r"total: paused: outside the hours \d\d:00-", 3)
        self.assertEqual(re.findall("self-test|accepted [(]", miner.log), [])
        configure(-1, 2)
        self.earn(pool)
        self.assertEqual(miner.stop(), 0)
        self.assertEqual([kind for kind, _ in self.events()], ["card-paused", "stopped"])
