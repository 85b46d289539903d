"""The kernels, through compilers that are stricter than a driver."""
import unittest

from harness import SANITIZED
from programs import EVERY_PATH, ProgramTest

STRICT = ["-target", "spir", "-Xclang", "-cl-ext=-cl_khr_fp64", "-fsyntax-only", "-Wall", "-Werror",
          "-Wno-unused-function", "-pedantic"]


@unittest.skipIf(SANITIZED, "no host code is under test")
class Strict(ProgramTest):
    def test_every_program_is_opencl_c_1_2_without_doubles(self):
        for layout in range(3):
            for algo, kernel in EVERY_PATH:
                flags = "-a", algo, "--kernel", kernel, "--strided-index", layout
                for path, options in self.programs(*flags):
                    self.clang(path, *STRICT, *options)
