"""The OpenCL programs that the miner would build, for other compilers to judge."""
import shutil
import subprocess

from harness import SluiceTest

CLANG = shutil.which("clang-16") or "clang"
# Between them these have every line of kernel code.
EVERY_PATH = [("lyra2v2-webchain", "plain"), ("lyra2v2-webchain", "lanes"), ("cn/ccx", "tables"),
              ("cn/rto", "plain"), ("cn/rwz", "tables"), ("cn/2", "lanes"), ("cn/r", "lanes"),
              ("cn-heavy/tube", "lanes"), ("cn-heavy/xhv", "plain"), ("cn/gpu", "lanes"),
              ("sha256d", "plain"), ("sha256d", "unrolled"), ("kawpow-mini", "plain"),
              ("kawpow-mini", "lanes"),
              ("etchash-mini", "plain"), ("etchash-mini", "lanes")]


class ProgramTest(SluiceTest):
    def programs(self, *flags, **shim):
        """Yields the path and the options of each program that a self-test builds."""
        self.need(CLANG)
        folder = self.folder / "programs"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        self.run_sluice("self-test", *flags, *self.shim(dump=folder, **shim), status=3)
        paths = {path.read_text(): path for path in sorted(folder.iterdir())}
        self.assertTrue(paths)
        for text, path in paths.items():
            yield path, text.splitlines()[0].split()[1:]

    def clang(self, path, *options):
        result = subprocess.run([CLANG, "-x", "cl", *options, path], capture_output=True, encoding="utf-8")
        self.assertEqual(result.returncode, 0, f"{options}\n{result.stderr}")
        return result.stdout
