"""Heat, batteries and duty cycles."""
import json
import statistics
import time
from pathlib import Path

from machine import CheapMachineTest

HWMON = "sys/bus/pci/devices/fa4e:03:00.0/hwmon/hwmon4/"


class Desktop(CheapMachineTest):
    def test_a_hot_gpu_pauses_by_default_and_stays_paused_when_its_sensor_ends(self):
        for name, value in ("temp1_input", 60000), ("power1_average", 110 * 10**6), ("pwm1", 102):
            self.replace(HWMON + name, value)
        pool = self.start_pool()
        trace = self.folder / "trace"
        miner = self.mine(pool, "--resume-temp", 70, *self.shim(devices="pci-card", slowdown=0, trace=trace))
        self.earn(pool)
        miner.wait_for("GPU 0 .*H/s .* 60 C +40% +110 W")
        self.replace(HWMON + "temp1_input", 95000)
        miner.wait_for(r"paused \(95 C\): the core has reached 90 C")
        self.replace(HWMON + "temp1_input", 78000)

        def launches_nothing_for_five_reports():
            launches = trace.read_text()
            miner.wait_for("paused .* 78 C", count=len(miner.matches("paused .* 78 C")) + 5)
            return trace.read_text() == launches

        self.wait_until(launches_nothing_for_five_reports, "the launches in flight to be the last")
        self.replace(HWMON + "temp1_input", 65000)
        self.assertIn("(65 C)", self.wait_for_event("card-resumed")["text"])
        self.earn(pool, pool.push_job())
        self.replace(HWMON + "temp1_input", 90000)
        self.assertIn("(90 C)", self.wait_for_event("card-paused", count=2)["text"])
        (self.folder / HWMON / "temp1_input").unlink()
        miner.wait_for("no temperature can be read, so the GPU stays paused")
        miner.wait_for(r"GPU 0 +paused +[\d/]+ +40% +110 W")
        self.assertEqual(len(miner.matches("resumed")), 1)

    def start_pausing_until(self, pattern, *arguments):
        """Its GPU pauses again and again, so that one pause falls in a window however slow the host."""
        self.replace("heat", 60)
        miner = self.start(*arguments, "-a", "sha256d", "--temp-file", self.folder / "heat")
        miner.wait_for("warm-up is over")

        def swings():
            self.replace("heat", 60 if (self.folder / "heat").read_text() == "95" else 95)
            time.sleep(0.2)
            return miner.matches(pattern)

        self.wait_until(swings, pattern)
        self.replace("heat", 60)
        return miner

    def test_a_benchmark_tells_of_a_pause(self):
        miner = self.start_pausing_until("a GPU paused meanwhile", "bench", "--seconds", 3, "--json")
        miner.wait_for('"paused":true')
        result = self.run_sluice("bench", "-a", "sha256d", "--seconds", 0.1, "--json")
        self.assertIs(json.loads(result.stdout)["paused"], False)

    def test_tuning_measures_again_after_a_pause(self):
        miner = self.start_pausing_until("measures again", "tune", "--seconds", 600)
        rate = r"of 600 s\] kernel.*H/s"
        miner.wait_for(rate, count=len(miner.matches(rate)) + 1)
        events = [match[0] for match in miner.matches("warm-up is over|measures again|H/s$")]
        self.assertEqual(events[events.index("measures again") + 1], "warm-up is over")

    def test_a_duty_cycle_holds_for_the_whole_gpu_and_a_launch_length_is_kept(self):
        pool = self.start_pool()
        trace = self.folder / "trace"
        miner = self.mine(pool, "--duty-cycle", 50, "--launch-time", 30, "--threads", 4,
                          *self.shim(slowdown=5, trace=trace))
        self.earn(pool, count=2)
        miner.wait_for("passed its self-test", count=4)
        tested = len(trace.read_text().splitlines())
        self.wait_until(lambda: len(trace.read_text().splitlines()) > tested + 60)
        miner.stop()
        launches = [tuple(map(float, line.split())) for line in trace.read_text().splitlines()[-40:]]
        # A busy machine can only lengthen the rests, and shorten the launches that follow.
        self.assertLess(sum(end - start for start, end in launches) / (launches[-1][1] - launches[0][0]),
                        0.55)
        self.assertLess(statistics.median(end - start for start, end in launches), 0.045)

    def test_a_laptop_pauses_at_a_level(self):
        for name, value in ("type", "Battery"), ("status", "Discharging"), ("capacity", 31):
            self.replace("sys/class/power_supply/BAT0/" + name, value)
        self.configure(**{"pause-on-battery": 30})
        pool = self.start_pool()
        self.mine(pool)
        self.earn(pool)
        self.replace("sys/class/power_supply/BAT0/capacity", 30)
        self.assertIn("on battery, at 30% or less", self.wait_for_event("card-paused")["text"])


class Phone(CheapMachineTest):
    def use_termux_battery(self, **status):
        self.be_android()
        self.replace("battery", json.dumps({"percentage": 80, "temperature": 30.5, **status}))
        if not (self.folder / "bin/termux-battery-status").exists():
            self.install("termux-battery-status", "cat battery")

    def test_it_holds_a_wake_lock_and_pauses_off_the_charger_and_when_warm(self):
        for program in "termux-wake-lock", "termux-wake-unlock":
            self.install(program, f"echo {program} >> calls")
        self.use_termux_battery(plugged="UNPLUGGED")
        pool = self.start_pool()
        miner = self.mine(pool)
        miner.wait_for("paused.*on battery")
        self.use_termux_battery(plugged="PLUGGED_AC", temperature=43)
        miner.wait_for("paused.*reached 42 C, and mining resumes at 38 C")
        self.use_termux_battery(plugged="PLUGGED_AC")
        self.earn(pool, pool.push_job())
        self.assertEqual(miner.stop(), 0)
        self.assertEqual((self.folder / "calls").read_text().split(),
                         ["termux-wake-lock", "termux-wake-unlock"])

    def test_no_flag_and_no_late_answer_lifts_the_batterys_own_limits(self):
        self.use_termux_battery(plugged="UNPLUGGED", temperature=55, percentage=3)
        pool = self.start_pool()
        miner = self.mine(pool, "--pause-temp", 75, "--mine-on-battery")
        miner.wait_for(r"paused \(55 C\): the battery has reached 42 C")
        miner.wait_for("GPU 0 +paused .* 3%")
        self.replace("battery", "")
        miner.wait_for("the battery does not answer")
        miner.wait_for("no temperature can be read, so the GPU stays paused")
        self.use_termux_battery(plugged="UNPLUGGED", percentage=3)
        miner.wait_for(r"paused \(30 C\): the battery has fallen to 15%")
        self.assertNotIn("resumed", miner.log)
        self.use_termux_battery(plugged="UNPLUGGED", percentage=20)
        self.earn(pool, pool.push_job())

    def test_the_demo_does_not_pause_on_battery(self):
        self.use_termux_battery(plugged="UNPLUGGED")
        self.assertNotIn("paused: ", self.run_sluice("demo", "-a", "sha256d", "--shares", 1).stdout)

    def test_a_battery_program_that_hangs_stalls_nothing_and_leaves_no_child(self):
        self.be_android()
        self.install("termux-battery-status", "sleep 1000 & echo $! $$ >> children; wait")
        pool = self.start_pool()
        miner = self.mine(pool, "--duty-cycle", 5)
        miner.wait_for("the battery cannot be read.*Termux:API")
        miner.wait_for("no temperature can be read.*duty cycle of 5%")
        self.earn(pool)
        self.wait_until(lambda: len((self.folder / "children").read_text().split()) == 4)
        self.assertEqual(miner.stop(), 0)
        for child in (self.folder / "children").read_text().split():
            command = Path(f"/proc/{child}/cmdline")
            self.assertFalse(command.exists() and command.read_bytes())

    def test_with_no_temperature_it_works_half_of_the_time(self):
        self.be_android()
        self.mine(self.start_pool()).wait_for("no temperature can be read.*duty cycle of 50%")
