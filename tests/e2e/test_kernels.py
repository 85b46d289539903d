"""The kernels, through compilers that are stricter than a driver."""
import re
import unittest
from pathlib import Path

from harness import SANITIZED
from programs import EVERY_PATH, ProgramTest

STRICT = ["-target", "spir", "-Xclang", "-cl-ext=-cl_khr_fp64", "-fsyntax-only", "-Wall", "-Werror",
          "-Wno-unused-function", "-pedantic"]
KERNEL_FIGURES = r"\.symbol: +(\w+)\.kd.*?\.vgpr_count: +(\d+).*?\.vgpr_spill_count: +(\d+)"


@unittest.skipIf(SANITIZED, "no host code is under test")
class Strict(ProgramTest):
    def test_every_program_is_opencl_c_1_2_without_doubles(self):
        for algo, kernel in EVERY_PATH:
            for layout in range(3 if algo.startswith(("lyra2", "cn")) else 1):
                flags = "-a", algo, "--kernel", kernel, "--strided-index", layout
                for path, options in self.programs(*flags):
                    self.clang(path, *STRICT, *options)


@unittest.skipIf(SANITIZED, "no host code is under test")
class Amd(ProgramTest):
    def test_every_program_compiles_with_its_fast_path(self):
        """It prints each kernel's registers and spills."""
        libraries = next(Path("/usr/lib").glob("*/amdgcn/bitcode"), None)
        if not libraries:
            self.skipTest("rocm-device-libs is not installed")
        for card, chip in ("rx-580", "gfx803"), ("rx-6800", "gfx1030"):
            for algo, kernel in EVERY_PATH:
                programs = self.programs("-a", algo, "--kernel", kernel, devices=card)
                fast = [(path, options) for path, options in programs if "-DAMD_GCN=1" in options]
                self.assertTrue(fast)
                for path, options in fast:
                    code = self.clang(path, "-target", "amdgcn-amd-amdhsa", f"-mcpu={chip}", "-O3", "-S",
                                      "-o-", f"--rocm-device-lib-path={libraries}", "-Werror", *options)
                    for name, registers, spilled in re.findall(KERNEL_FIGURES, code, re.S):
                        print(f"{chip} {algo} {kernel} {name}: {registers} registers, {spilled} spilled")


@unittest.skipIf(SANITIZED, "no host code is under test")
class Rusticl(ProgramTest):
    def test_a_second_compiler_gives_the_known_answers(self):
        driver = Path("/etc/OpenCL/vendors/rusticl.icd")
        if not driver.exists():
            self.skipTest("Rusticl is not installed")
        self.env.update(OCL_ICD_VENDORS=str(driver), RUSTICL_ENABLE="llvmpipe")
        for algo, kernel in ("lyra2v2-webchain", "plain"), ("cn/upx2", "lanes"), ("sha256d", "unrolled"):
            log = self.run_sluice("self-test", "-a", algo, "--kernel", kernel).stderr
            self.assertNotIn("trying", log)
