#!/usr/bin/env python3
"""Runs every known answer of tests/vectors on the devices, or with --cpu. Further flags go to sluice."""
import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
Vector = dict[str, Any]


def pass_on_devices(sluice: str, flags: list[str], vectors: list[Vector]) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        answers = Path(folder) / "answers.json"
        answers.write_text(json.dumps(vectors))
        result = subprocess.run([sluice, "self-test", "--answers", answers, *flags], stderr=subprocess.PIPE,
                                encoding="utf-8", check=False)
    # A fall-back would hide a wrong fast path.
    passed = result.returncode == 0 and ": trying " not in result.stderr
    if not passed:
        print(result.stderr)
    return passed


def count_right_on_cpu(sluice: str, flags: list[str], vectors: list[Vector]) -> int:
    """For vectors of one algorithm and height."""
    algo, height = vectors[0]["algo"], vectors[0].get("height", 0)
    result = subprocess.run([sluice, "hash", "--cpu", "-a", algo, "--height", str(height), *flags,
                             *(it["input"] for it in vectors)],
                            capture_output=True, encoding="utf-8", check=False)
    right = sum(line.split() in ([it["hash"]], [it["hash"], it.get("mix")])
                for line, it in zip(result.stdout.splitlines(), vectors))
    if right < len(vectors):
        print(f"{algo} at height {height}: {right} of {len(vectors)} are right\n{result.stderr}")
    return right


def pass_on_cpu(sluice: str, flags: list[str], vectors: list[Vector], jobs: int) -> bool:
    groups: dict[tuple[str, int], list[Vector]] = defaultdict(list)
    for vector in vectors:
        groups[vector["algo"], vector.get("height", 0)].append(vector)
    with ThreadPoolExecutor(jobs) as pool:
        right = sum(pool.map(lambda group: count_right_on_cpu(sluice, flags, group), groups.values()))
    print(f"{right} of {len(vectors)} known answers are right")
    return 0 < right == len(vectors)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--sluice", default=str(ROOT / "build/sluice"))
    parser.add_argument("--family", default="*", help="a file of tests/vectors, such as cryptonight")
    parser.add_argument("--only", help="one algorithm")
    parser.add_argument("--cpu", action="store_true", help="check the CPU's hashes")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="with --cpu, how many run at once")
    options, flags = parser.parse_known_args()

    vectors = [vector for path in sorted((ROOT / "tests/vectors").glob(f"{options.family}.json"))
               for vector in json.loads(path.read_text()) if options.only in (None, vector["algo"])]
    if options.cpu:
        return 0 if pass_on_cpu(options.sluice, flags, vectors, options.jobs) else 1
    if options.only:
        flags += ["-a", options.only]
    return 0 if pass_on_devices(options.sluice, flags, vectors) else 1


if __name__ == "__main__":
    sys.exit(main())
