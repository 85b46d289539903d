"""sluice.exe under Wine. `scripts/windows.sh test` runs this."""
import hashlib
import json
import os
import pty
import select
import shutil
import ssl
import struct
import subprocess
import urllib.request

from harness import PATIENCE, WALLET
from packaged import PackageTest
from pools.bitcoin import BitcoinPool
from pools.nodes import WebchainNode


class Windows(PackageTest):
    @classmethod
    def setUpClass(cls):
        """Wine's services start with its first program, and would hold that one's pipes open."""
        keeper = subprocess.Popen(["wine", "cmd"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        keeper.stdout.read(1)
        cls.addClassCleanup(keeper.communicate, b"exit\r\n")
        # And its desktop with the first window.
        subprocess.run(["wine", os.environ["SLUICE_EXE"], "demo", "-a", "sha256d", "--shares", "1"],
                       stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    def setUp(self):
        super().setUp()
        self.command = ["wine", shutil.copy(os.environ["SLUICE_EXE"], self.home)]
        self.env = {key: value for key, value in self.env.items() if not key.startswith("SSL_CERT_")}
        self.env["LC_ALL"] = "C.UTF-8"

    def wine(self, *command, status=0):
        result = subprocess.run(["wine", *command], cwd=self.home, env=self.env, stdin=subprocess.DEVNULL,
                                capture_output=True, encoding="utf-8", errors="replace", timeout=PATIENCE)
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return result

    def trust(self, certificate):
        der = ssl.PEM_cert_to_DER_cert(certificate.read_text())
        name = hashlib.sha1(der).hexdigest().upper()
        key = rf"HKCU\Software\Microsoft\SystemCertificates\Root\Certificates\{name}"
        blob = struct.pack("<III", 32, 1, len(der)) + der  # Property 32 is the certificate itself.
        self.wine("reg", "add", key, "/v", "Blob", "/t", "REG_BINARY", "/d", blob.hex(), "/f")
        self.addCleanup(self.wine, "reg", "delete", key, "/f")

    def test_it_earns_over_tls_with_windows_roots(self):
        self.earn_in_every_dialect_over_tls()

    def test_a_file_from_powershell_a_reload_the_api_status_and_stop(self):
        def configure(pool):
            settings = {"algo": "sha256d", "pools": [{"url": pool.url, "user": WALLET, "pass": "größe"}],
                        "log-file": "Protokoll ü.log", "http": {"enabled": True}}
            text = json.dumps(settings, indent=2, ensure_ascii=False).replace("\n", "\r\n")
            self.write(self.home / "config.json", text.encode("utf-16"))

        first, second = self.start_pool(kind=BitcoinPool), self.start_pool(kind=BitcoinPool)
        configure(first)
        program_folder, self.home = self.home, self.folder  # It is found beside the program.
        miner = self.start()
        self.home = program_folder
        self.earn(first)
        self.assertEqual(first.requests("mining.authorize")[0]["params"][1], "größe")
        configure(second)
        self.earn(second)

        port = miner.wait_for(r"API are at http://127.0.0.1:(\d+)/")[1]
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
                f"http://127.0.0.1:{port}/2/summary") as answer:
            self.assertEqual(json.load(answer)["algo"], "sha256d")
        self.assertEqual(json.loads(self.wine("sluice.exe", "status", "--json").stdout)["algo"], "sha256d")
        self.wine("sluice.exe", "stop")
        self.assertEqual(miner.wait(), 0)
        self.wine("sluice.exe", "status", status=1)
        self.assertIn("share accepted", (self.folder / "Protokoll ü.log").read_text())

    def test_keys_colours_and_ctrl_c(self):
        def shows(words):
            if select.select([ours], [], [], 0)[0]:
                screen.extend(os.read(ours, 65536))
            return words.encode() in screen

        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        miner = subprocess.Popen(["setsid", "--ctty", *self.command, "demo", "-a", "sha256d", "--shares=999"],
                                 cwd=self.home, env=self.env, stdin=theirs, stdout=theirs, stderr=theirs)
        self.addCleanup(miner.kill)
        screen = bytearray()
        steps = ("", "keys:"), ("", "[32m"), ("p", "paused"), ("r", "resumed"), ("\x03", "stopping")
        for key, words in steps:
            os.write(ours, key.encode())
            self.wait_until(lambda: shows(words), words)
        self.wait_until(lambda: shows("") and miner.poll() is not None, "its end")
        self.assertEqual(miner.returncode, 0)

    def test_solo_mining(self):
        node = WebchainNode(4)
        self.addCleanup(node.stop)
        self.wine("sluice.exe", "--daemon", "-a", "lyra2v2-webchain", "-o", node.url, "--shares", "1")

    def test_tuning_is_saved_and_used(self):
        self.wine("sluice.exe", "tune", "-a", "sha256d", "--seconds", "0.1")
        self.assertIn("(tuned)", self.wine("sluice.exe", "self-test", "-a", "sha256d").stderr)

    def test_a_library_beside_the_program_is_not_loaded(self):
        source = "#include <windows.h>\nint DllMain(HINSTANCE a, DWORD b, void* c) { ExitProcess(42); }"
        subprocess.run("x86_64-w64-mingw32-gcc-posix -x c -shared - -o OpenCL.dll".split(), cwd=self.home,
                       input=source.encode(), check=True)
        self.env["WINEDLLOVERRIDES"] += ";opencl=native,builtin"  # As Windows has no built-in one to prefer.
        self.wine("sluice.exe", "devices")
        self.wine("sluice.exe", "devices", "--opencl-loader", "./OpenCL.dll", status=42)

    def test_it_mines_when_idle_and_runs_a_program_at_an_event(self):
        self.write(self.home / "event ü.bat", "@echo %SLUICE_EVENT%>>events\r\n")
        self.wine("sluice.exe", "demo", "-a", "sha256d", "--shares", "1", "--when-idle", "1", "--on-event",
                  r".\event ü.bat")
        self.assertIn("stopped", (self.home / "events").read_text())

    def test_what_cannot_work_is_refused_by_name(self):
        for flag in "--background", "--syslog":
            result = self.wine("sluice.exe", "-a", "sha256d", "-o", "127.0.0.1:1", flag, "-u", WALLET,
                               status=1)
            self.assertIn(f"{flag} does not work on Windows", result.stderr)
