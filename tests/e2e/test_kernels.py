"""The kernels, through compilers and checkers that are stricter than a driver."""
import shutil
import subprocess
import unittest

from harness import SANITIZED, SluiceTest

CLANG = shutil.which("clang-16") or "clang"


@unittest.skipIf(SANITIZED, "no host code is under test")
class Strict(SluiceTest):
    def programs(self, *flags):
        """Yields the path and the options of each program that a self-test would build."""
        folder = self.folder / "programs"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        self.run_sluice("self-test", *flags, *self.shim(dump=folder), status=3)
        paths = {path.read_text(): path for path in folder.iterdir()}
        self.assertTrue(paths)
        for text, path in paths.items():
            yield path, text.splitlines()[0].split()[1:]

    def test_every_program_is_opencl_c_1_2_without_doubles(self):
        for layout in range(3):
            for kernel in "plain", "lanes":
                for path, options in self.programs("--strided-index", layout, "--kernel", kernel):
                    result = subprocess.run(
                        [CLANG, "-x", "cl", "-target", "spir", "-Xclang", "-cl-ext=-cl_khr_fp64", "-fsyntax-only",
                         "-Wall", "-Werror", "-Wno-unused-function", "-pedantic", *options, path],
                        capture_output=True, encoding="utf-8")
                    self.assertEqual(result.returncode, 0, f"{options}\n{result.stderr}")
