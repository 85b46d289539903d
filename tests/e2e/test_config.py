"""Flags and config files, as the real program takes them."""
import json
import socket

from harness import ROOT, WALLET, SluiceTest
from terminal import Terminal

EVERY_SECTION = """{
  "algo": "lyra2v2-webchain",
  "pools": [
    { "url": "pool.example:3333", "user": "WALLET", "pass": "x", "rig-id": null, "worker-id": null,
      "keepalive": 60, "nicehash": false, "tls": false, "tls-fingerprint": null, "socks5": null }
  ],
  "gpus": [
    { "index": 0, "intensity": null, "worksize": null, "strided_index": null, "mem_chunk": null,
      "threads": 1, "vectors": null, "kernel": null }
  ],
  "http": { "enabled": false, "host": "127.0.0.1", "port": 0, "access-token": null }
}"""


class ConfigTest(SluiceTest):
    def settings(self, *arguments):
        return json.loads(self.run_sluice("--dry-run", *arguments).stdout)

    def test_dry_run_prints_all_that_the_file_says(self):
        self.write("config.json", EVERY_SECTION)
        given, printed = json.loads(EVERY_SECTION), self.settings()
        self.assertEqual(printed["algo"], given["algo"])
        self.assertLessEqual(given["http"].items(), printed["http"].items())
        for name in "pools", "gpus":
            self.assertLessEqual(given[name][0].items(), printed[name][0].items())

    def test_dry_run_prints_a_file_that_reads_back(self):
        printed = self.settings("-o", "stratum+tcp://pool.example", "-O", "me:secret", "--intensity", 64)
        self.assertEqual(printed["pools"][0]["url"], "pool.example:3333")
        self.assertEqual(printed["pools"][0]["pass"], "secret")
        self.assertEqual(printed["gpus"][0]["intensity"], 64)
        self.assertEqual(self.settings("-c", self.write("saved.json", printed)), printed)

    def test_dry_run_masks_secrets_on_a_terminal(self):
        terminal = Terminal(self, "--dry-run", "-o", "pool.example", "-O", "me:hunter2",
                            "--http-access-token", "hunter3")
        self.assertEqual(terminal.wait(), 0)
        self.assertIn('"pass": "***"', terminal.text)
        self.assertNotIn("hunter", terminal.text)

    def test_a_rigs_name_with_no_coin_points_to_the_coin(self):
        self.assertIn("the coin is probably missing",
                      self.run_sluice("-o", "127.0.0.1:1", "-u", WALLET + ".rig1", status=2).stderr)

    def test_the_template_follows_the_pools_coin(self):
        self.write("config.json", {"pools": [{"url": "pool.example", "user": "a", "coin": "BTC"}]})
        self.assertIn('"algo":"sha256d"', self.run_sluice("devices", "--template").stdout)

    def test_dry_run_opens_no_socket_and_no_device(self):
        with socket.create_server(("127.0.0.1", 0)) as pool:
            self.settings("-o", f"127.0.0.1:{pool.getsockname()[1]}", "-u", WALLET,
                          "--opencl-loader", self.folder / "absent.so")
            pool.setblocking(False)
            self.assertRaises(BlockingIOError, pool.accept)

    def test_the_default_file_is_looked_for_in_order(self):
        self.write(".config/sluice/config.json", {"retries": 1})
        self.write("xdg/sluice/config.json", {"retries": 2})
        self.assertEqual(self.settings("demo")["retries"], 1)
        self.env["XDG_CONFIG_HOME"] = str(self.folder / "xdg")
        self.assertEqual(self.settings("demo")["retries"], 2)
        self.write("config.json", {"retries": 3})
        self.assertEqual(self.settings("-o", "pool.example", "-u", WALLET)["retries"], 3)
        self.assertEqual(self.settings("demo", "-c", self.write("other.json", {}))["retries"], 5)

    def test_the_shipped_file_says_what_to_fill_in_and_changes_nothing(self):
        flags = "-o", "pool.example", "-u", WALLET
        without = self.settings(*flags)
        self.write("config.json", (ROOT / "config.json").read_bytes())
        self.assertEqual(self.settings(*flags), without)
        self.assertRegex(self.run_sluice(status=2).stderr, r"config.json: pools\[0\].url: fill in.*wallet")

    def test_mistakes_exit_with_2_and_leave_stdout_empty(self):
        self.write("broken.json", '{\n  "retries": 1\n  "timeout": 2\n}')
        self.write("negative.json", {"gpus": [{"index": 0, "intensity": -1}]})
        for arguments, message in [((), "no pool is given"),
                                   (("-c", "broken.json"), "broken.json: line 3, column 3"),
                                   (("bench", "-c", "negative.json"), "negative.json: gpus[0].intensity"),
                                   (("bench", "--intensity", 2**40), "--intensity"),
                                   (("--dry-rum",), "did you mean --dry-run?")]:
            with self.subTest(arguments):
                result = self.run_sluice(*arguments, status=2)
                self.assertIn(message, result.stderr)
                self.assertEqual(result.stdout, "")

    def test_a_device_that_does_not_exist_is_named(self):
        self.assertRegex(self.run_sluice("self-test", "--devices", 99, status=3).stderr, r"devices.*99")

    def test_help_and_version_go_to_stdout(self):
        self.assertIn("sluice demo", self.run_sluice("--help").stdout)
        self.assertRegex(self.run_sluice("--version").stdout,
                         r"\Asluice \d+\.\d+\.\d+(-dev)?( \(commit [0-9a-f]+(, modified)?\))?\n\Z")
