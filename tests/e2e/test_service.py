"""The systemd unit, and what the .deb does for it."""
import os
import re
import subprocess

from harness import ROOT, SLUICE, SluiceTest

UNIT = (ROOT / "packaging/sluice.service").read_text()


class Service(SluiceTest):
    def test_the_unit_is_sound_and_leaves_a_failed_gpu_to_the_miner(self):
        self.assertNotIn("--on-gpu-failure", UNIT)
        self.assertRegex(UNIT, r"(?m)^ExecStartPre=-\+nvidia-modprobe ")
        self.assertIn(f"WorkingDirectory=/var/log/{re.search('LogsDirectory=(.*)', UNIT)[1]}\n", UNIT)
        self.need("systemd-analyze")
        unit = self.write("sluice.service", UNIT.replace("@sluice_program@", f'"{SLUICE}"'))
        result = subprocess.run(["systemd-analyze", "verify", "--man=no", unit], capture_output=True,
                                text=True)
        self.assertEqual([line for line in result.stderr.splitlines() if "sluice" in line], [])

    def test_the_package_keeps_the_config_file_from_other_users(self):
        for program, status in ("getent", 2), ("useradd", 0), ("chgrp", 0):
            script = f'#!/bin/sh\necho {program} "$@" >>calls; exit {status}\n'
            self.write(f"bin/{program}", script).chmod(0o755)
        self.write("usr/share/doc/sluice/config.json", "the example")
        config = self.folder / "etc/sluice/config.json"
        env = {"PATH": f"{self.folder}/bin:{os.environ['PATH']}", "DPKG_ROOT": str(self.folder)}
        for content in "the example", "the user's":
            subprocess.run(["sh", ROOT / "packaging/debian/postinst", "configure"], cwd=self.folder, env=env,
                           check=True)
            self.assertEqual((config.read_text(), config.stat().st_mode & 0o777), (content, 0o640))
            self.write(config, "the user's").chmod(0o644)
        self.assertRegex((self.folder / "calls").read_text(),
                         f"useradd --system .* sluice\nchgrp sluice {config}")
