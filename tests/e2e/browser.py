"""Chromium, for a page on loopback. It can reach nothing else."""
import os


def chromium_command(test, port, *flags):
    test.need("chromium")
    usual = ("--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
             "--disable-component-update --disable-sync --no-proxy-server").split()
    return ["chromium", *usual, *["--no-sandbox"] * (os.geteuid() == 0), *flags,
            f"--user-data-dir={test.folder}/browser",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", f"http://127.0.0.1:{port}/"]
