"""The kernels, through compilers that are stricter than a driver."""
import re
import shutil
import unittest
from pathlib import Path

from harness import ROOT, SANITIZED
from programs import CLANG, EVERY_PATH, FAST_PATHS, OTHER_PATHS, ProgramTest, compilers

STRICT = ["-target", "spir", "-Xclang", "-cl-ext=-cl_khr_fp64", "-fsyntax-only", "-Wall", "-Werror",
          "-Wno-unused-function", "-pedantic"]
AMD_LIBRARIES = next(Path("/usr/lib").glob("*/amdgcn/bitcode"), None)
PTXAS = shutil.which("ptxas", path=f"{ROOT}/build-kernels/cuda/bin:/usr/local/cuda/bin:/usr/bin")
TOO_MANY_REGISTERS = """
kernel __attribute__((amdgpu_num_vgpr(24))) void hog(global uint* words, uint turns) {
  uint held[40];
  words += get_global_id(0);
  _Pragma("unroll") for (int i = 0; i < 40; ++i) held[i] = words[64 * i];
  for (uint turn = 0; turn < turns; ++turn) {
    _Pragma("unroll") for (int i = 0; i < 40; ++i) held[i] *= held[(i + 1) % 40] + turn;
  }
  _Pragma("unroll") for (int i = 0; i < 40; ++i) words[64 * i] = held[i];
}"""


@unittest.skipIf(SANITIZED, "no host code is under test")
class Strict(ProgramTest):
    def test_every_program_is_opencl_c_1_2_without_doubles(self):
        seen = set()
        for algo, kernel in EVERY_PATH:
            for layout in range(3 if algo.startswith(("lyra2", "cn")) else 1):
                for program in self.programs(algo, kernel, "--strided-index", layout):
                    self.clang(program, *STRICT)
                    seen.update(re.findall(r'#line 1 "(.*)"', program.text))
        folder = ROOT / "src/backend/opencl"
        unseen = {str(path.relative_to(folder)) for path in folder.glob("cl/**/*.cl")} - seen
        self.assertEqual(unseen, set(), "programs.py needs a row that builds these")


@unittest.skipIf(SANITIZED or not AMD_LIBRARIES, "it needs rocm-device-libs, and tests no host code")
class Amd(ProgramTest):
    """scripts/kernels.sh does this for every algorithm and chip."""

    def spills_in_hot_loops(self, program):
        return {it.kernel: it.counts.spills_in_hot_loop
                for it in compilers.for_amd(program, "gfx1030", CLANG, AMD_LIBRARIES)}

    def test_no_familys_fast_path_spills_in_a_hot_loop(self):
        for algo, kernel in FAST_PATHS:
            for program in self.programs(algo, kernel, devices="rx-6800"):
                self.assertIn("-DAMD_GCN=1", program.options)
                spills = self.spills_in_hot_loops(program)
                self.assertEqual(set(spills.values()), {0}, f"{algo}: {spills}")

    def test_nontemporal_loads_reach_the_machine_code(self):
        def streaming_loads(kernel):
            search = next(it for it in self.programs("fishhash-mini", kernel, devices="rx-6800")
                          if "search_dag" in it.text)
            self.assertEqual(self.spills_in_hot_loops(search), {"search_dag": 0})
            return len(re.findall(r"global_load_dwordx4.* slc", search.path.with_suffix(".s").read_text()))
        self.assertEqual((streaming_loads("lanes"), streaming_loads("nontemporal")), (0, 6))

    def test_a_planted_spill_is_seen(self):
        program = compilers.Program(TOO_MANY_REGISTERS, self.write("hog.cl", TOO_MANY_REGISTERS))
        self.assertGreater(self.spills_in_hot_loops(program)["hog"], 0)

    def test_the_loop_behind_a_sieve_is_not_the_hot_one(self):
        def listing(skip):
            sieve = [".LBB0:", *6 * ["\tv_add"], "\ts_cbranch_scc0 .LBB0"]
            nest = [".LBB1:", "\tv_add", ".LBB2:", "\tv_add",
                    "\ts_cbranch_scc0 .LBB2", "\ts_cbranch_scc0 .LBB1"]
            return "\n".join(["\tv_mov", *sieve, skip, *nest, ".LBB3:", "\ts_endpgm"])
        self.assertEqual(compilers.count(listing("\ts_cbranch_execz .LBB3"), compilers.GCN).in_hot_loop, 7)
        self.assertEqual(compilers.count(listing("\ts_nop"), compilers.GCN).in_hot_loop, 4)

    def test_the_other_programs_compile_for_the_oldest_chip(self):
        for algo, kernel in OTHER_PATHS:
            for program in self.programs(algo, kernel, devices="rx-580"):
                self.clang(program, "-target", "amdgcn-amd-amdhsa", "-mcpu=gfx803", "-nogpulib", "-Werror",
                           "-fsyntax-only")


@unittest.skipIf(SANITIZED, "no host code is under test")
class AmdOnPocl(ProgramTest):
    """The code that a Radeon gets, with its builtins emulated. This runs no machine code of AMD's."""

    def self_test(self, algo, kernel, hashes, **shim):
        return self.run_sluice("self-test", "-a", algo, "--kernel", kernel, "--worksize", hashes,
                               "--intensity", hashes, *self.shim(devices="rx-6800", **shim)).stderr

    def test_known_answers_in_waves_of_32_and_64(self):
        # Lyra2's kernel "lanes" has the same exchanges as "cells", and would take PoCL 45 s.
        for algo, kernel, hashes, wave in (
                ("kawpow-mini", "lanes", 64, 32), ("kawpow-mini", "nontemporal", 64, 64),
                ("etchash-mini", "nontemporal", 64, 32), ("etchash-mini", "lanes", 64, 64),
                ("fishhash-mini", "lanes", 64, 32), ("octopus-mini", "transforms", 64, 64),
                ("autolykos2-mini", "lanes", 64, 64), ("cn/upx2", "lanes", 16, 64),
                ("lyra2v2-webchain", "cells", 1, 32), ("quantus", "sieve", 16, 32)):
            with self.subTest(algo=algo, wave=wave):
                log = self.self_test(algo, kernel, hashes, wave=wave)
                self.assertIn("-DAMD_GCN=1", log)
                self.assertNotIn("trying", log)

    def test_a_lane_number_that_suits_only_waves_of_32_is_seen(self):
        edit = "__builtin_amdgcn_mbcnt_hi(~0u,=>__builtin_amdgcn_mbcnt_hi(0u,"
        self.assertIn("trying portable code", self.self_test("etchash-mini", "lanes", 64, wave=64, edit=edit))


@unittest.skipIf(SANITIZED, "no host code is under test")
class Nvidia(ProgramTest):
    def test_each_familys_inline_ptx_compiles(self):
        """Clang judges the operands. Only NVIDIA's assembler, where it is installed, judges the text."""
        for algo, kernel in FAST_PATHS:
            for program in self.programs(algo, kernel, devices="rtx-3080"):
                self.assertIn("-DNVIDIA_PTX=1", program.options)
                ptx = compilers.to_ptx(program, "sm_86", CLANG, "-O1", "-fno-unroll-loops")
                self.assertIn("// begin inline asm", ptx.read_text())
                if PTXAS:
                    compilers.run(PTXAS, "-c", "-O0", "-arch=sm_86", ptx, "-o", ptx.with_suffix(".o"))


@unittest.skipIf(SANITIZED, "no host code is under test")
class Rusticl(ProgramTest):
    def test_a_second_compiler_gives_the_known_answers(self):
        driver = Path("/etc/OpenCL/vendors/rusticl.icd")
        if not driver.exists():
            self.skipTest("Rusticl is not installed")
        self.env.update(OCL_ICD_VENDORS=str(driver), RUSTICL_ENABLE="llvmpipe")
        for algo, kernel, layout in (("lyra2v2-webchain", "plain", 0), ("lyra2v2-webchain", "cells", 2),
                                     ("cn/upx2", "lanes", 0), ("cn/upx2", "four-tables", 0),
                                     ("sha256d", "unrolled", 0)):
            log = self.run_sluice("self-test", "-a", algo, "--kernel", kernel,
                                  "--strided-index", layout).stderr
            self.assertNotIn("trying", log)
