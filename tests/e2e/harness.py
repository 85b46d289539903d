"""Runs the real program on PoCL, in a home and a working folder of its own."""
import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
import threading
import time
import unittest
import urllib.request
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("SLUICE_BUILD", ROOT / "build")).resolve()
SLUICE = str(BUILD / "sluice")
SHIM = str(BUILD / "tests/libshim.so")
POCL_VARIABLES = {name: value.replace("${root}", str(ROOT))
                  for name, value in re.findall(r"(\w+)=(.*)", (ROOT / "tests/pocl.env").read_text())}
POCL = POCL_VARIABLES["OCL_ICD_VENDORS"]
HAS_POCL = Path(POCL).exists()  # A phone has none, and the tests use its GPU.
WALLET = "0x" + "12ab" * 10
SANITIZED = bool(os.environ.get("SLUICE_SANITIZED"))
# Only a bound on a test that has already failed: a cold kernel build on a busy machine is slow.
PATIENCE = int(os.environ.get("SLUICE_PATIENCE", 180))
SANITIZER_REPORT = re.compile(r"(ERROR|WARNING): \w+Sanitizer|runtime error:")


def vectors(family):
    return json.loads((ROOT / "tests/vectors" / f"{family}.json").read_text())


class Miner:
    """A running sluice. `lines` holds its stdout and stderr so far."""

    def __init__(self, command, folder, env):
        self.lines = []
        self._changed = threading.Condition()
        self._ended = False
        self.process = subprocess.Popen(command, cwd=folder, env=env, stdin=subprocess.DEVNULL,
                                        stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                                        encoding="utf-8")
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self):
        for line in self.process.stdout:
            with self._changed:
                self.lines.append(line.rstrip("\n"))
                self._changed.notify_all()
        with self._changed:
            self._ended = True
            self._changed.notify_all()

    @property
    def log(self):
        return "\n".join(self.lines)

    def resident_mib(self, kind="VmRSS"):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.search(rf"{kind}:\s*(\d+)", status)[1]) >> 10

    def matches(self, pattern):
        return [match for match in (re.search(pattern, line) for line in list(self.lines)) if match]

    def wait_for(self, pattern, count=1, timeout=PATIENCE):
        """Returns the count-th match of a regular expression among the lines."""
        with self._changed:
            self._changed.wait_for(lambda: self._ended or len(self.matches(pattern)) >= count, timeout)
        found = self.matches(pattern)
        if len(found) < count:
            raise AssertionError(f"{pattern!r} came {len(found)} of {count} times in:\n{self.log}")
        return found[count - 1]

    @property
    def api_port(self):
        """With --http-port 0 the system picks the port, and only the log tells it."""
        return int(self.wait_for(r"API are at http://\S+:(\d+)/")[1])

    def ask_api(self, path, body=None, token=None):
        """Returns the reply's text. A body makes the request a POST."""
        request = urllib.request.Request(f"http://127.0.0.1:{self.api_port}/{path}",
                                         body and json.dumps(body).encode(),
                                         {"Authorization": f"Bearer {token}"} if token else {})
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as reply:
            return reply.read().decode()

    def accepted_shares(self, gpu, group=1, token=None):
        """Of one GPU in one group of pools. The miner needs --http-port."""
        threads = json.loads(self.ask_api("2/backends", token=token))[group - 1]["threads"]
        return sum(it["accepted"] for it in threads if it["index"] == gpu)

    def wait(self, timeout=PATIENCE):
        """Returns the exit status."""
        try:
            status = self.process.wait(timeout)
        except subprocess.TimeoutExpired:
            raise AssertionError(f"still running after {timeout} s:\n{self.log}") from None
        self._reader.join()
        if SANITIZER_REPORT.search(self.log):
            raise AssertionError(self.log)
        return status

    def stop(self, number=signal.SIGTERM):
        """Sends a signal, and returns the exit status."""
        self.process.send_signal(number)
        return self.wait()

    def close(self):
        self.process.terminate()  # A sanitizer reports leaks only at an orderly exit.
        try:
            self.wait()
        finally:
            self.process.kill()
        self.process.stdout.close()


class SluiceTest(unittest.TestCase):
    """`self.folder` is the working folder and the home; `self.env` may be changed before a run."""

    def setUp(self):
        self.folder = self._temporary_folder()
        self._miners = []
        self.env = {key: value for key, value in os.environ.items() if not re.match("XDG_|SLUICE_", key)}
        # A test that is about the cache drops XDG_CACHE_HOME.
        self.env.update(POCL_VARIABLES, HOME=str(self.folder), XDG_CACHE_HOME=str(self._cache_home()),
                        SLUICE_GPU_STATE_DIR=str(self._temporary_folder()), POCL_MAX_PTHREAD_COUNT="2")
        if not HAS_POCL:
            self.use_own_devices()

    def _temporary_folder(self):
        folder = tempfile.TemporaryDirectory(prefix="sluice-test-")
        self.addCleanup(folder.cleanup)
        return Path(folder.name)

    def _cache_home(self):
        """Tests share only the compiled kernels: a shared crash marker would fail all that follow."""
        kernels = ROOT / "build-cache/sluice/kernels"
        kernels.mkdir(parents=True, exist_ok=True)
        home = self._temporary_folder()
        (home / "sluice").mkdir()
        (home / "sluice/kernels").symlink_to(kernels)
        return home

    def need(self, *programs):
        for program in programs:
            if not shutil.which(program):
                self.skipTest(f"{program} is not installed")

    def steer_pocl(self, **variables):
        if not HAS_POCL:
            self.skipTest("it needs PoCL")
        self.env.update(variables)

    def write(self, name, content):
        """Writes text, bytes, or anything else as JSON, and returns the path."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if not isinstance(content, (str, bytes)):
            content = json.dumps(content)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def use_own_devices(self):
        """In place of PoCL, the devices that a user of this machine would get."""
        self.env.pop("OCL_ICD_VENDORS")
        self.env.update({key: value for key, value in os.environ.items() if key == "OCL_ICD_VENDORS"})

    def use_icds(self, *libraries):
        """Makes these drivers the only platforms."""
        self.steer_pocl(OCL_ICD_VENDORS=str(self.folder / "icds"))
        self.write("icds/no other", "")  # With an empty folder, sluice would look for NVIDIA's driver.
        for number, library in enumerate(libraries):
            self.write(f"icds/{number}.icd", library)

    def shim(self, **faults):
        """Returns the flags that load the shim, which tests/shim describes. Nothing it builds is cached."""
        self.steer_pocl(**{f"SHIM_{name.upper()}": str(value) for name, value in faults.items()})
        return "--opencl-loader", SHIM, "--opencl-no-cache"

    def run_sluice(self, *arguments, status=0):
        """Runs to the end, checks the exit status, and returns `stdout`, `stderr` and both as `output`."""
        result = subprocess.run([SLUICE, *map(str, arguments)], cwd=self.folder, env=self.env,
                                stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8",
                                timeout=5 * PATIENCE)
        result.output = result.stdout + result.stderr
        self.assertNotRegex(result.stderr, SANITIZER_REPORT)
        self.assertEqual(result.returncode, status, result.output)
        return result

    def start(self, *arguments):
        miner = Miner([SLUICE, *map(str, arguments)], self.folder, self.env)
        self.addCleanup(miner.close)
        self._miners.append(miner)
        return miner

    def wait_until(self, condition, what="the condition", timeout=PATIENCE, interval=0.02):
        deadline = time.monotonic() + timeout
        while not condition():
            if time.monotonic() > deadline:
                self.fail("\n\n".join([f"gave up waiting for {what}", *(it.log for it in self._miners)]))
            time.sleep(interval)

    def wait_for_status(self, condition, what="the status"):
        """Polls `status --json` until every running miner's summary meets the condition. Returns the last."""
        summaries = []

        def is_met():
            self.assertTrue(any(it.process.poll() is None for it in self._miners), self._miners[-1].log)
            result = subprocess.run([SLUICE, "status", "--json"], cwd=self.folder, env=self.env,
                                    capture_output=True, encoding="utf-8", timeout=PATIENCE)
            summaries[:] = map(json.loads, result.stdout.splitlines())
            return result.returncode == 0 and all(map(condition, summaries))

        self.wait_until(is_met, what, interval=0.1)  # Each look starts a process.
        return summaries[-1]

    def wait_for_job(self):
        return self.wait_for_status(lambda it: it["connection"]["job"], "a job")

    def wait_for_event(self, kind, count=1):
        """Returns the count-th event of this kind, with its `text` and `gpus`."""
        def events(summary):
            return [it for it in summary["events"] if it["event"] == kind]

        return events(self.wait_for_status(lambda it: len(events(it)) >= count, kind))[count - 1]
