#!/usr/bin/env python3
"""Runs every known answer of tests/vectors through `sluice hash`. Further flags go to sluice."""
import argparse
import json
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
Vector = dict[str, Any]


def count_failures(command: list[str], vectors: list[Vector]) -> int:
    algo, height = vectors[0]["algo"], vectors[0].get("height", 0)
    result = subprocess.run([*command, "-a", algo, "--height", str(height), *(it["input"] for it in vectors)],
                            capture_output=True, encoding="utf-8", check=False)
    expected = [f"{it['hash']} {it.get('mix', '')}".strip() for it in vectors]
    right = sum(ours == theirs for ours, theirs in zip(result.stdout.splitlines(), expected))
    # A fall-back would hide a wrong fast path.
    if right == len(vectors) and ": trying " not in result.stderr:
        return 0
    print(f"{algo} at height {height}: {right} of {len(vectors)} are right\n{result.stderr}")
    return max(len(vectors) - right, 1)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--sluice", default=str(ROOT / "build/sluice"))
    parser.add_argument("--family", default="*", help="a file of tests/vectors, such as cryptonight")
    parser.add_argument("--only", help="one algorithm")
    parser.add_argument("--jobs", type=int, default=1, help="how many programs run at once")
    options, flags = parser.parse_known_args()

    groups: dict[tuple[str, int], list[Vector]] = defaultdict(list)
    for path in sorted((ROOT / "tests/vectors").glob(f"{options.family}.json")):
        for vector in json.loads(path.read_text()):
            if options.only in (None, vector["algo"]):
                groups[vector["algo"], vector.get("height", 0)].append(vector)
    command = [options.sluice, "hash", *flags]
    with ThreadPoolExecutor(options.jobs) as pool:
        failed = sum(pool.map(lambda vectors: count_failures(command, vectors), groups.values()))
    total = sum(map(len, groups.values()))
    print(f"{total - failed} of {total} known answers are right")
    return 0 if total and not failed else 1


if __name__ == "__main__":
    sys.exit(main())
