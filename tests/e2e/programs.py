"""The OpenCL programs that the miner would build, for other compilers to judge."""
import importlib
import shutil
import sys

from harness import ROOT, SluiceTest

sys.path.append(str(ROOT / "scripts"))
compilers = importlib.import_module("compilers")

CLANG = shutil.which("clang-16") or "clang"
# Between them these have every line of kernel code. First, what each family gives a graphics card.
FAST_PATHS = [("lyra2v2-webchain", "lanes"), ("cn/r", "lanes"), ("cn/gpu", "lanes"), ("sha256d", "unrolled"),
              ("kawpow-mini", "lanes"), ("etchash-mini", "lanes"), ("autolykos2-mini", "lanes"),
              ("xelishashv3", "ahead"), ("quantus", "sieve"), ("fishhash-mini", "lanes"),
              ("octopus-mini", "transforms"), ("xelishashv3+quantus", "ahead"),
              ("etchash-mini+quantus", "lanes"), ("fishhash-mini+quantus", "lanes"),
              ("autolykos2-mini+quantus", "lanes")]
OTHER_PATHS = [("lyra2v2-webchain", "plain"), ("cn/ccx", "tables"), ("cn/rto", "plain"), ("cn/rwz", "tables"),
               ("cn/2", "lanes"), ("cn-heavy/tube", "lanes"), ("cn-heavy/xhv", "plain"), ("sha256d", "plain"),
               ("kawpow-mini", "plain"), ("etchash-mini", "plain"), ("autolykos2", "tableless"),
               ("xelishashv3", "plain"), ("quantus", "plain"), ("karlsenhashv2-mini", "plain"),
               ("karlsenhashv2-mini", "lanes"), ("octopus-mini", "plain"), ("lyra2v2-webchain", "cells"),
               ("cn/r", "four-tables"), ("etchash-mini", "nontemporal"), ("autolykos2-mini", "nontemporal")]
EVERY_PATH = FAST_PATHS + OTHER_PATHS


class ProgramTest(SluiceTest):
    def programs(self, algo, kernel, *flags, **shim):
        """Those that a self-test builds."""
        self.need(CLANG)
        folder = self.folder / "programs"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        self.run_sluice("self-test", "-a", algo, "--kernel", kernel, *flags, *self.shim(dump=folder, **shim),
                        status=3)
        programs = compilers.programs_in(folder)
        self.assertTrue(programs)
        return programs

    def clang(self, program, *options):
        return compilers.run(CLANG, "-x", "cl", *options, *program.options, program.path)
