"""The zip under Wine. `scripts/windows.sh test` runs this."""
import hashlib
import json
import os
import pty
import re
import select
import shutil
import ssl
import struct
import subprocess
import tempfile
import urllib.request
from pathlib import Path

from dialects import DIALECTS
from harness import PATIENCE, ROOT, WALLET
from packaged import PackageTest
from pools.bitcoin import BitcoinPool
from pools.nodes import WebchainNode

DRIVE_C = Path(os.environ["WINEPREFIX"]) / "drive_c"
SYSTEM32 = DRIVE_C / "windows/system32"
CARDS = ROOT / "tests/gpus"


def build_library(path, *sources):
    subprocess.run(["x86_64-w64-mingw32-g++-posix", "-std=c++20", "-shared", "-static", "-o", path, *sources],
                   check=True)


class Windows(PackageTest):
    @classmethod
    def setUpClass(cls):
        unpacked = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        shutil.unpack_archive(os.environ["SLUICE_ZIP"], unpacked)
        [cls.package] = unpacked.iterdir()
        # Wine's services start with its first program, and would hold that one's pipes open.
        keeper = subprocess.Popen(["wine", "cmd"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        keeper.stdout.read(1)
        cls.addClassCleanup(keeper.communicate, b"exit\r\n")
        # And its desktop with the first window.
        subprocess.run(["wine", cls.package / "sluice.exe", "demo", "-a", "sha256d", "--shares", "1"],
                       stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    def setUp(self):
        super().setUp()
        shutil.copytree(self.package, self.home, dirs_exist_ok=True)
        self.command = ["wine", self.home / "sluice.exe"]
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

    def test_a_batch_file_asks_to_be_filled_in_and_then_earns(self):
        self.assertIn("fill in your pool", self.wine("cmd", "/c", "mine-RVN.bat", status=2).stdout)
        kind, flags, make_job = DIALECTS["kawpow"]
        pool = self.start_pool(make_job(), kind)
        batch = self.home / "mine-RVN.bat"
        batch.write_bytes(batch.read_bytes().replace(b"POOL=YOUR_POOL", f"POOL={pool.url}".encode())
                          .replace(b"WALLET=YOUR_WALLET", b"WALLET=account"))
        self.wine("cmd", "/c", batch.name, "--shares", "1", *flags)
        self.assertTrue(pool.accepted())
        self.assertIn("Press any key", self.wine("cmd", "/c", batch.name, "--nonsense", status=2).stdout)

    def install_driver_library(self, name, source):
        """Returns the flags that give PoCL's device a card's address, at which the stand-ins know a card."""
        build_library(SYSTEM32 / name, CARDS / source)
        self.addCleanup((SYSTEM32 / name).unlink)
        calls = re.findall(r"X\((cl\w+)\)", (ROOT / "src/backend/opencl/driver/api.h").read_text())
        forwarded = [f"{call} = OpenCL.{call}" for call in calls if call != "clGetDeviceInfo"]
        exports = self.write("loader.def", "\n".join(["EXPORTS", "clGetDeviceInfo", *forwarded, ""]))
        build_library(self.home / "loader.dll", CARDS / "windows_loader.cpp", exports)
        return "--opencl-loader", "./loader.dll"

    def test_nvidias_gpu_is_read_set_and_restored_after_taskkill(self):
        def limit():
            return int((card / "limit").read_text())

        loader = self.install_driver_library("nvml.dll", "nvml.cpp")
        card = self.folder / "nvml/fa4e-03-00.0"
        for name, value in json.loads((CARDS / "geforce.json").read_text()).items():
            self.write(card / name, value)
        self.env["SLUICE_SYSROOT"] = ".."
        pool = self.start_pool(kind=BitcoinPool)
        miner = self.start("-a", "sha256d", "-o", pool.url, "-u", WALLET, "--power-limit", 150,
                           "--print-time", 1, *loader)
        miner.wait_for("GPU 0 .* 60 C +55% +220 W")
        self.assertEqual(limit(), 150000)
        process = re.search(r"process (\d+)", self.wine("sluice.exe", "status").stdout)[1]
        self.wine("taskkill", "/pid", process)  # It sends WM_CLOSE.
        self.assertEqual(miner.wait(), 0)
        self.assertEqual(limit(), 300000)

    def test_amds_gpu_is_read_and_to_set_it_is_refused(self):
        loader = self.install_driver_library("atiadlxx.dll", "adl.cpp")
        pool = self.start_pool(kind=BitcoinPool)
        miner = self.start("-a", "sha256d", "-o", pool.url, "-u", WALLET, "--power-limit", 150,
                           "--print-time", 1, *loader)
        miner.wait_for("only reads the sensors of AMD GPUs")
        miner.wait_for("GPU 0 .* 61 C .* 130 W")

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
        [saved] = DRIVE_C.glob("users/*/AppData/Local/sluice/tuning.json")
        self.addCleanup(saved.unlink)
        self.assertIn("(tuned)", self.wine("sluice.exe", "self-test", "-a", "sha256d").stderr)

    def test_a_library_beside_the_program_is_not_loaded(self):
        source = "#include <windows.h>\nBOOL DllMain(HINSTANCE, DWORD, void*) { ExitProcess(42); }"
        build_library(self.home / "OpenCL.dll", self.write("planted.cpp", source))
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
