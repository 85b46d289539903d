"""Runs the real program on a terminal, and types into it."""
import os
import re
import select
import subprocess
import time

from harness import PATIENCE, SANITIZER_REPORT, SLUICE


class Terminal:
    """`text` holds all that the terminal has shown."""

    def __init__(self, test, *arguments):
        self.text = ""
        self._seen = 0
        self._screen, inner = os.openpty()
        # setsid makes it the controlling terminal, so that Ctrl+C is a signal.
        self.process = subprocess.Popen(["setsid", "--ctty", SLUICE, *map(str, arguments)], cwd=test.folder,
                                        env=test.env, stdin=inner, stdout=inner, stderr=inner)
        os.close(inner)
        test.addCleanup(os.close, self._screen)
        test.addCleanup(self.process.wait)
        test.addCleanup(self.process.kill)

    def _read(self, deadline):
        """False once the program has ended."""
        if not select.select([self._screen], [], [], max(0, deadline - time.monotonic()))[0]:
            raise AssertionError(f"nothing more came after:\n{self.text}")
        try:
            self.text += os.read(self._screen, 65536).decode(errors="replace")
        except OSError:
            return False
        return True

    def wait_for(self, pattern):
        """Looks only past the previous match."""
        deadline = time.monotonic() + PATIENCE
        while not (match := re.compile(pattern).search(self.text, self._seen)):
            if not self._read(deadline):
                raise AssertionError(f"{pattern!r} never came in:\n{self.text}")
        self._seen = match.end()

    def answer(self, question, keys):
        self.wait_for(question)
        os.write(self._screen, keys.encode())

    def wait(self):
        """Returns the exit status."""
        deadline = time.monotonic() + PATIENCE
        while self._read(deadline):
            pass
        if SANITIZER_REPORT.search(self.text):
            raise AssertionError(self.text)
        return self.process.wait()
