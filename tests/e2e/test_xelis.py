"""Solo mining of XELIS, over a WebSocket."""
import os
import subprocess
from pathlib import Path

from harness import BUILD, Miner, SluiceTest

PYTHON = "/usr/bin/python3"  # Debian's packages are for this one.
ADDRESS = "xel:ys4peuzztwl67rzhsdu0yxfzwcfmgt85uu53hycpeeary7n8qvysqmxznt0"


class XelisNode(SluiceTest):
    def setUp(self):
        super().setUp()
        self.need(PYTHON)
        if subprocess.run([PYTHON, "-c", "import websockets"], capture_output=True).returncode != 0:
            self.skipTest("python3-websockets is not installed")
        # Not self.env: the node finds its verifier through SLUICE_BUILD.
        self.node = Miner([PYTHON, "-Bum", "pools.xelis_node"], Path(__file__).parent,
                          {**os.environ, "SLUICE_BUILD": str(BUILD)})
        self.addCleanup(self.node.close)
        self.node.wait_for("^port ")
        self.solo = "-o", f"ws://127.0.0.1:{self.node.log.split()[1]}", "-a", "xelishashv3"

    def test_accepts_three_blocks(self):
        result = self.run_sluice(*self.solo, "-u", ADDRESS, "--worker-id", "rig1", "--shares", 3)
        self.assertNotIn("share rejected", result.stderr)
        self.assertEqual(self.node.lines[1], f"path /getwork/{ADDRESS}/rig1")

    def test_a_block_is_sent_again_after_a_hang_up(self):
        self.start(*self.solo, "-u", ADDRESS, "--worker-id", "unlucky", "--retry-pause", 0.05)
        self.node.wait_for("^sent again")

    def test_a_refusal_is_explained(self):
        self.start(*self.solo, "-u", "someone").wait_for("refuses the WebSocket.*400")
        result = self.run_sluice(*self.solo, "-u", ADDRESS, "--worker-id", "my rig", status=2)
        self.assertIn("the rig's name can have", result.stderr)
