"""Heat, batteries and duty cycles."""
import json
import statistics
from pathlib import Path

from machine import MachineTest
from pools.webchain import make_job

HWMON = "sys/bus/pci/devices/0000:03:00.0/hwmon/hwmon4/"


class Care(MachineTest):
    def test_it_pauses_at_90_resumes_at_65_and_survives_the_sensors_end(self):
        for name, value in ("temp1_input", 60000), ("power1_average", 110 * 10**6), ("pwm1", 102):
            self.replace(HWMON + name, value)
        pool = self.start_pool(make_job(difficulty=4))
        trace = self.folder / "trace"
        miner = self.mine(pool, "--pause-temp", 85, "--resume-temp", 70, "--intensity", 4, "--kernel",
                          "plain", *self.shim(devices="rx-580", slowdown=0, trace=trace))
        self.earn(pool)
        miner.wait_for("temperature 60 C, fan 40%, power 110 W")
        self.replace(HWMON + "temp1_input", 90000)
        miner.wait_for(r"paused \(90 C\): it has reached 85 C")
        self.replace(HWMON + "temp1_input", 78000)
        miner.wait_for("temperature 78 C.*paused", count=5)
        launches = trace.read_text()
        miner.wait_for("temperature 78 C.*paused", count=8)
        self.assertEqual(trace.read_text(), launches)
        self.replace(HWMON + "temp1_input", 65000)
        miner.wait_for(r"resumed \(65 C\)")
        self.earn(pool)
        self.replace(HWMON + "temp1_input", 90000)
        miner.wait_for(r"paused \(90 C\)", count=2)
        (self.folder / HWMON / "temp1_input").unlink()
        miner.wait_for("no temperature can be read, so it stays paused")
        miner.wait_for("temperature unknown.*paused")

    def test_a_duty_cycle_and_a_launch_length_are_kept(self):
        pool = self.start_pool(make_job(difficulty=16))
        trace = self.folder / "trace"
        miner = self.mine(pool, "--duty-cycle", 50, "--launch-time", 30, "--intensity", 16,
                          *self.shim(slowdown=5, trace=trace))
        self.earn(pool, count=2)
        self.wait_until(lambda: len(trace.read_text().splitlines()) > 150)
        miner.stop()
        launches = [tuple(map(float, line.split())) for line in trace.read_text().splitlines()[-100:]]
        # A busy machine can only lengthen the rests, and shorten the launches that follow.
        self.assertLess(sum(end - start for start, end in launches) / (launches[-1][1] - launches[0][0]),
                        0.55)
        self.assertLess(statistics.median(end - start for start, end in launches), 0.045)

    def use_termux_battery(self, **status):
        self.be_android()
        self.replace("battery", json.dumps({"percentage": 80, "temperature": 30.5, **status}))
        self.install("termux-battery-status", "cat battery")

    def test_android_holds_a_wake_lock_and_pauses_off_the_charger_and_when_warm(self):
        for program in "termux-wake-lock", "termux-wake-unlock":
            self.install(program, f"echo {program} >> calls")
        self.use_termux_battery(plugged="UNPLUGGED")
        pool = self.start_pool()
        miner = self.mine(pool)
        miner.wait_for("paused.*on battery")
        self.use_termux_battery(plugged="PLUGGED_AC", temperature=43)
        miner.wait_for("paused.*reached 42 C, and resumes at 38 C")
        self.use_termux_battery(plugged="PLUGGED_AC")
        self.earn(pool)
        self.assertEqual(miner.stop(), 0)
        self.assertEqual((self.folder / "calls").read_text().split(),
                         ["termux-wake-lock", "termux-wake-unlock"])

    def test_the_demo_does_not_pause_on_battery(self):
        self.use_termux_battery(plugged="UNPLUGGED")
        self.assertNotIn("paused", self.run_sluice("demo", "--shares", 1).stdout)

    def test_a_laptop_pauses_at_a_level(self):
        for name, value in ("type", "Battery"), ("status", "Discharging"), ("capacity", 31):
            self.replace("sys/class/power_supply/BAT0/" + name, value)
        self.write("config.json", {"sensor-time": 0.05, "pause-on-battery": 30})
        pool = self.start_pool()
        miner = self.mine(pool)
        self.earn(pool)
        self.replace("sys/class/power_supply/BAT0/capacity", 30)
        miner.wait_for("paused: on battery, at 30% or less")

    def test_a_battery_program_that_hangs_stalls_nothing_and_leaves_no_child(self):
        self.be_android()
        self.install("termux-battery-status", "sleep 1000 & echo $! $$ >> children; wait")
        pool = self.start_pool()
        miner = self.mine(pool)
        miner.wait_for("the battery cannot be read.*Termux:API")
        miner.wait_for("no temperature can be read.*duty cycle of 50%")
        self.earn(pool)
        self.wait_until(lambda: len((self.folder / "children").read_text().split()) == 4)
        self.assertEqual(miner.stop(), 0)
        for child in (self.folder / "children").read_text().split():
            command = Path(f"/proc/{child}/cmdline")
            self.assertFalse(command.exists() and command.read_bytes())
