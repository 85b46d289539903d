"""--when-idle, against a real X server and a real D-Bus, and a stand-in for a Wayland compositor."""
import struct
import subprocess

import desktops
from machine import CheapMachineTest

SYSTEM_PYTHON = "/usr/bin/python3"  # The one that has Debian's modules.
IN_USE = "paused: until nobody has touched the keyboard or mouse"
UNKNOWN = "paused: sluice cannot tell whether the machine is in use"


class Idle(CheapMachineTest):
    def setUp(self):
        super().setUp()
        for name in "DISPLAY", "WAYLAND_DISPLAY":
            self.env.pop(name, None)
        for bus in "SESSION", "SYSTEM":
            self.env[f"DBUS_{bus}_BUS_ADDRESS"] = f"unix:path={self.folder}/{bus}"
        self.pool = self.start_pool()

    def serve(self, *command):
        """Returns the program and its first line."""
        program = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        for step in program.stdout.close, program.wait, program.terminate:
            self.addCleanup(step)
        return program, program.stdout.readline().strip()

    def test_with_no_desktop_it_says_so_and_does_not_mine(self):
        miner = self.mine(self.pool, "--when-idle", 1)
        miner.wait_for(UNKNOWN)
        miner.wait_for("GPU 0 +paused  ", count=5)
        self.assertEqual(self.pool.accepted(), [])

    def test_x11_until_its_server_goes(self):
        self.need("Xvfb", "xdotool")
        server, number = self.serve("Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "64x64x8")
        self.env["DISPLAY"] = ":" + number
        miner = self.mine(self.pool, "--when-idle", 1)
        miner.wait_for("when-idle: the X server")
        self.earn(self.pool)
        pauses = len(miner.matches("GPU 0: " + IN_USE))

        def types_until_it_pauses():
            subprocess.run(["xdotool", "key", "a"], env=self.env, check=True)
            return len(miner.matches("GPU 0: " + IN_USE)) > pauses

        self.wait_until(types_until_it_pauses)
        self.earn(self.pool, self.pool.push_job())
        server.terminate()
        miner.wait_for(UNKNOWN)
        self.assertEqual(miner.stop(), 0)

    def test_wayland(self):
        compositor = desktops.Compositor(self.folder / "wayland-0", version=2)
        self.addCleanup(compositor.close)
        self.env.update(XDG_RUNTIME_DIR=str(self.folder), WAYLAND_DISPLAY="wayland-0")
        miner = self.mine(self.pool, "--when-idle", 1)
        self.wait_until(lambda: len(compositor.requests) == 3)
        self.assertEqual(compositor.requests, [
            (2, 0, struct.pack("I", 11) + compositor.text("wl_seat") + struct.pack("II", 1, 4)),
            (2, 0, struct.pack("I", 12) + compositor.text("ext_idle_notifier_v1") + struct.pack("II", 2, 5)),
            (5, 2, struct.pack("III", 6, 500, 4))])
        miner.wait_for("GPU 0: " + IN_USE)
        compositor.send(6, 0)
        self.earn(self.pool)
        compositor.send(6, 1)
        miner.wait_for("GPU 0: " + IN_USE, count=2)

    def test_gnome_and_logind(self):
        self.need("dbus-daemon", SYSTEM_PYTHON)
        if subprocess.run([SYSTEM_PYTHON, "-c", "import dbus, gi"], capture_output=True).returncode:
            self.skipTest("python3-dbus or python3-gi is not installed")
        for bus, name, source in (("SYSTEM", "org.freedesktop.login1", "logind"),
                                  ("SESSION", "org.gnome.Mutter.IdleMonitor", "GNOME")):
            address = self.env[f"DBUS_{bus}_BUS_ADDRESS"]
            self.replace("away", 4)
            self.serve("dbus-daemon", "--session", "--print-address", "--address", address)
            self.serve(SYSTEM_PYTHON, desktops.__file__, address, name, self.folder / "away")
            miner = self.mine(self.pool, "--when-idle", 5)
            miner.wait_for("when-idle: " + source)
            miner.wait_for("total: " + IN_USE, count=3)
            self.assertNotIn("resumed", miner.log)
            self.replace("away", 6)
            self.wait_for_event("card-resumed")
            self.replace("away", 0)
            miner.wait_for("GPU 0: " + IN_USE, count=2)
            miner.stop()
