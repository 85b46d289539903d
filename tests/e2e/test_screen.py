"""The dashboard, the last run, and the alerts that reach a chat."""
import signal
import subprocess

from harness import PATIENCE, ROOT, WALLET, SluiceTest
from machine import CheapMachineTest
from terminal import Terminal
from web_server import WebServer

WEBHOOK_SCRIPT = ROOT / "packaging/notify-webhook.sh"


class Screen(CheapMachineTest):
    def test_the_dashboard_the_alerts_and_the_last_run_through_a_crash(self):
        def events():
            path = self.folder / "events"
            return path.read_text().splitlines() if path.exists() else []

        def last_run():
            self.assertEqual(self.run_sluice("status", "--json", status=1).stdout, "")
            return self.run_sluice("status", status=1).stdout

        def saved_run():
            return "".join(it.read_text() for it in (self.folder / "cache/sluice").glob("last-run.????"))

        self.env["TERM"] = "xterm"
        (self.folder / "cache").symlink_to(self.env["XDG_CACHE_HOME"])
        self.assertEqual(last_run(), "")
        self.install("tell",
                     'echo $SLUICE_EVENT $SLUICE_EVENT_RIG $SLUICE_EVENT_GPU $SLUICE_EVENT_POOL >> events')
        self.replace("heat", 60)
        pool = self.start_pool()
        flags = "--on-event", "tell", "--worker", "rig7", "--temp-file", "heat", "--pause-temp", 85
        miner = self.mine(pool, *flags)
        self.earn(pool)

        terminal = Terminal(self, "status", "--watch")
        terminal.wait_for(r"(?s)sluice on rig7.*no problems.*  0 .* sha256d .*H/s +60 C .*sha256d: ")
        self.replace("heat", 95)
        terminal.wait_for(r"31m! GPU 0 paused: .* 85 C")
        (self.folder / "heat").unlink()
        terminal.wait_for("! GPU 0 lost the sensor for core temperature")
        self.replace("config.json", '{"pass": "sesame" "verbose"}')
        self.wait_until(lambda: len(events()) == 3 and "was refused" in saved_run())
        self.assertEqual(events(),
                         [f"{it} rig7 0 {pool.url}"
                          for it in ("card-paused", "sensor-lost", "reload-refused")])
        self.assertNotIn("sesame", self.run_sluice("status", "--json").stdout)

        miner.stop(signal.SIGKILL)
        terminal.answer("(?s)no miner of this user is running.*ended in a crash", "q")
        self.assertEqual(terminal.wait(), 0)
        self.assertRegex(last_run(),
                         rf"(?s)ended in a crash.*{pool.url}: \d+ accepted.*GPU 0: paused \(95 C\)")

        self.configure()
        self.run_sluice("-a", "sha256d", "-o", pool.url, "-u", WALLET, "--time-limit", 0.1, *flags)
        self.assertEqual(events()[3], f"crash rig7 0 {pool.url}")
        self.assertRegex(last_run(), "(?s)^the last run has ended.*stopping at the time limit")

    def test_a_terminal_shows_the_logs_table_without_the_time(self):
        terminal = Terminal(self, "-a", "sha256d", "-o", self.start_pool().url, "-u", WALLET)
        terminal.wait_for(r"\nGPU 0 +[\d.]+ .?H/s")
        terminal.answer(r"\n\[[^\n]*\] total: ", "q")
        self.assertEqual(terminal.wait(), 0)


class Webhook(SluiceTest):
    def test_a_pools_words_stay_text(self):
        self.need("curl", "jq")
        server = WebServer(self)
        text = 'it said "$(id)" \\ <!channel> @everyone'
        subprocess.run([WEBHOOK_SCRIPT], check=True, timeout=PATIENCE, env={
            **self.env, "WEBHOOK_URL": f"http://127.0.0.1:{server.server_port}/hook", "no_proxy": "*",
            "SLUICE_EVENT": "pool-down", "SLUICE_EVENT_RIG": "rig7", "SLUICE_TEXT": text})
        line = "rig7 [pool-down] " + text.replace("@", "@\u200b")
        self.assertEqual(server.posts.get(timeout=PATIENCE), ("application/json", {
            "content": line, "text": line.replace("<", "&lt;").replace(">", "&gt;")}))
