#!/usr/bin/env python3
"""Prints each kernel's registers, spills and instructions. scripts/kernels.sh prepares its tools."""
import argparse
import functools
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from compilers import (PHONES, CompileError, Figures, Program, for_adreno, for_amd, for_intel, for_mali,
                       for_nvidia, programs_in)

CLANG = "clang-19"
BUILD = Path(os.environ.get("SLUICE_BUILD", "build-test")).resolve()
# The part that the shim plays for each, so that the miner picks what it would pick on that card.
CARDS = {"sm_61": "gtx-1080", "sm_75": "rtx-2080", "sm_86": "rtx-3080", "sm_89": "rtx-4090", "sm_90": "h100",
         "sm_120": "rtx-5090", "gfx803": "rx-580", "gfx1030": "rx-6800", "gfx1100": "rx-7900",
         "gfx1201": "rx-9070", "dg2": "arc-a770", "bmg": "arc-b580", "mali-g52": "mali-g52",
         "mali-g57": "mali-g52", "mali-g610": "mali-g52", "adreno-660": "adreno-650"}
# No form of these loops fits a phone's registers. Spills may be this share of their instructions.
PHONES_SPILL_IN = {"xelishashv3": 0.02, "cn/r": 0.02, "cn/gpu": 0.03}
# A pair holds two hashes in its registers, and on NVIDIA's GPUs trades a few spills for more waves.
PAIRS_SPILL_IN = 0.01
HEADINGS = ("Algorithm", "Chip", "Kernel", "Registers", "Spilled bytes", "Instructions", "In the hot loop",
            "Spills there")


def sluice(folder: Path, *arguments: str, chip: str = "sm_86") -> str:
    """What it prints. The programs that it would build go to the folder, and none runs."""
    folder.mkdir(parents=True, exist_ok=True)
    variables = {"HOME": str(folder), "XDG_CACHE_HOME": str(folder), "XDG_CONFIG_HOME": str(folder),
                 "SHIM_DEVICES": CARDS[chip], "SHIM_DUMP": str(folder)}
    command = [str(BUILD / "sluice"), *arguments, "--opencl-loader", str(BUILD / "tests/libshim.so")]
    return subprocess.run(command, cwd=folder, env={**os.environ, **variables}, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, encoding="utf-8").stdout


def all_algorithms(folder: Path) -> list[str]:
    listed = sluice(folder, "self-test", "--help").split("Algorithms:")[1].split("\n\n")[0]
    singles = re.findall(r"[^\s,]+", listed)
    pairs = [f"{name}+quantus" for name in singles]
    return singles + [pair for pair in pairs if any(kernels_of(folder, pair))]


def kernels_of(folder: Path, algorithm: str) -> list[str]:
    refusal = sluice(folder, "self-test", "-a", algorithm, "--kernel", "none")
    return [name for name in refusal.partition("It has: ")[2].split("\n")[0].split(", ") if "(" not in name]


def suits_phones(folder: Path, algorithm: str) -> bool:
    """A phone has too few registers for a pair, and no room for a DAG. Only a DAG has a miniature."""
    return "+" not in algorithm and not any(kernels_of(folder, algorithm + "-mini"))


@functools.cache  # Relatives share the program that builds their dataset.
def figures_of(program: Program, chip: str, tools: Path) -> list[Figures]:
    if chip.startswith("sm_"):
        return for_nvidia(program, chip, CLANG, tools)
    if chip.startswith("gfx"):
        return for_amd(program, chip, CLANG, tools / "rocm/lib/amdgcn/bitcode")
    if chip in PHONES:
        return (for_mali if chip.startswith("mali") else for_adreno)(program, chip, tools)
    return for_intel(program, chip, tools)


def row(*cells: object) -> str:
    widths = (21, 10, 24, *map(len, HEADINGS[3:]))
    return "| " + " | ".join(format(cell, str(width)) for cell, width in zip(cells, widths)) + " |"


def allowed_spills(algorithm: str, chip: str, figures: Figures) -> float:
    if chip not in PHONES:
        return PAIRS_SPILL_IN * figures.counts.in_hot_loop if "+" in algorithm else 0
    # CryptoNight's final hashes run once, after tens of thousands of turns of its other loops.
    share = 1 if figures.kernel == "cn_finish" else PHONES_SPILL_IN.get(algorithm, 0)
    return share * figures.counts.in_hot_loop


def examine(root: Path, tools: Path, algorithm: str, kernel: str, chip: str) -> tuple[list[str], list[str]]:
    """Returns the rows and the faults."""
    name = f"{algorithm} {kernel}".strip()
    folder = root / re.sub(r"\W", "-", f"{name} {chip}")
    log = sluice(folder, "self-test", "-a", algorithm, "--opencl-no-cache",
                 *(["--kernel", kernel] if kernel else []), chip=chip)
    try:
        figures = [it for program in programs_in(folder) for it in figures_of(program, chip, tools)]
    except CompileError as error:
        return [], [f"{name} does not compile for {chip}: {error}"]
    if not figures:
        return [], [f"{name} built no program for {chip}:\n{log}"]
    return ([row(name, chip, it.kernel, it.registers, it.spilled_bytes, it.counts.instructions,
                 it.counts.in_hot_loop, it.counts.spills_in_hot_loop) for it in figures],
            [f"{name} spills in the hot loop of {it.kernel} on {chip}" for it in figures
             if it.counts.spills_in_hot_loop > allowed_spills(algorithm, chip, it)])


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/kernels.sh", description=__doc__)
    parser.add_argument("algorithms", nargs="*", metavar="ALGO", help="all by default")
    parser.add_argument("--chips", default=",".join(CARDS), help="%(default)s")
    parser.add_argument("--every-kernel", action="store_true", help="not only the one that a card would get")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="a new folder for sources and assembly")
    parser.add_argument("--tools", type=Path, required=True, help=argparse.SUPPRESS)
    options = parser.parse_args()
    chips = options.chips.split(",")
    if unknown := set(chips) - set(CARDS):
        parser.error(f"unknown chips: {', '.join(unknown)}")
    if options.keep and options.keep.exists():
        parser.error(f"{options.keep} exists")

    faults = []
    with tempfile.TemporaryDirectory() as temporary, ThreadPoolExecutor(os.cpu_count()) as pool:
        root = (options.keep or Path(temporary)).resolve()
        cases = [(algorithm, kernel, chip) for algorithm in options.algorithms or all_algorithms(root)
                 for kernel in (kernels_of(root, algorithm) if options.every_kernel else [""])
                 for chip in chips if chip not in PHONES or suits_phones(root, algorithm)]
        print(row(*HEADINGS), "|---|---|---|--:|--:|--:|--:|--:|", sep="\n")
        for rows, found in pool.map(lambda case: examine(root, options.tools, *case), cases):
            print(*(line + "\n" for line in rows), sep="", end="", flush=True)
            faults += found
    print(*(fault + "\n" for fault in faults), sep="", end="", file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
