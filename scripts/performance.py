#!/usr/bin/env python3
"""Benchmarks the first GPU, and rewrites the tables and the chart of docs/performance.md."""
import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
Record = dict[str, Any]


@dataclass
class Yardstick:
    """Hashrates are in H/s, and docs/performance.md says where they come from."""
    h100_ceiling: float
    h200_ceiling: float
    job_time: float  # Seconds between jobs, at the coin's usual pace.
    h200_peer: float = 0
    peer_name: str = ""
    longest_job_time: float = 13  # A slower pace would take minutes, and only flatter.


LIVE = {
    "quantus": Yardstick(1540e6, 1540e6, 8),
    "kawpow": Yardstick(188e6, 274e6, 60),
    "firopow": Yardstick(188e6, 274e6, 150),
    "evrprogpow": Yardstick(188e6, 274e6, 60),
    "progpowz": Yardstick(188e6, 274e6, 60),
    "meowpow": Yardstick(188e6, 274e6, 60),
    "meraki": Yardstick(375e6, 547e6, 60),
    "autolykos2": Yardstick(967e6, 1189e6, 120, longest_job_time=20),
    "xelishashv3": Yardstick(55.7e3, 67.8e3, 5),
    "etchash": Yardstick(357e6, 524e6, 13),
    "ethash": Yardstick(357e6, 524e6, 13),
    "fishhash": Yardstick(238e6, 349e6, 10),
    "karlsenhashv2": Yardstick(238e6, 349e6, 1),
    "octopus": Yardstick(375e6, 547e6, 0.5),
}
OLDER = {
    "lyra2v2-webchain": Yardstick(59.5e3, 78.3e3, 5, 9445, "2019 OpenCL kernel"),
    "lyra2-webchain": Yardstick(21.9e3, 28.9e3, 5, 4135, "2019 OpenCL kernel"),
    "cn/0": Yardstick(11.7e3, 14.0e3, 60, 11229, "xmrig-cuda", longest_job_time=20),
    "cn/2": Yardstick(11.1e3, 14.1e3, 60, 10726, "xmrig-cuda", longest_job_time=20),
    "cn/r": Yardstick(11.1e3, 14.1e3, 60, 10308, "XMRig OpenCL", longest_job_time=20),
    "cn-lite/1": Yardstick(23.4e3, 28.0e3, 60, 22458, "xmrig-cuda", longest_job_time=20),
    "cn-heavy/0": Yardstick(15.6e3, 18.7e3, 60, 9655, "xmrig-cuda", longest_job_time=20),
    "cn-pico": Yardstick(88.6e3, 113e3, 60, 85741, "xmrig-cuda", longest_job_time=5),
    "cn/upx2": Yardstick(354e3, 452e3, 60, 287380, "xmrig-cuda", longest_job_time=5),
    "cn/gpu": Yardstick(19.6e3, 19.6e3, 60, longest_job_time=20),
    "sha256d": Yardstick(9.24e9, 9.24e9, 60, 7353e6, "cgminer", longest_job_time=5),
}
YARDSTICKS = LIVE | OLDER
EFFECTIVE_WINDOW = 10


def ask(sluice: str, *arguments: str) -> tuple[Any, int]:
    """Its answer, and its peak memory in MiB. No config file is in sight."""
    with tempfile.TemporaryDirectory() as home:
        with subprocess.Popen([sluice, *arguments, "--json"], cwd=home, stdout=subprocess.PIPE,
                              env={**os.environ, "XDG_CONFIG_HOME": home}) as process:
            assert process.stdout
            text = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"sluice {' '.join(arguments)} failed")
    return json.loads(text), usage.ru_maxrss >> 10


def measure(sluice: str, algorithms: list[str], seconds: float) -> Iterator[Record]:
    device = next(it for it in ask(sluice, "devices")[0] if it["type"] == "gpu")
    for algorithm in algorithms:
        known = YARDSTICKS[algorithm]
        job_time = min(known.job_time, known.longest_job_time)
        jobs = max(round(EFFECTIVE_WINDOW / job_time), 2)
        result, mib = ask(sluice, "bench", "-a", algorithm, "--devices", str(device["index"]), "--no-tuning",
                          "--seconds", str(seconds), "--job-time", str(job_time), "--jobs", str(jobs))
        if result["paused"]:
            print(f"{algorithm} is left out, since the GPU paused", file=sys.stderr)
            continue
        yield result | {"card": device["name"], "driver": device["driver"], "seconds": seconds,
                        "job_time": job_time, "host_mib": mib}


def scaled(number: float, unit: str) -> str:
    prefix, size = next(it for it in [("M", 1e6), ("k", 1e3), ("", 0.0)] if number >= it[1])
    value = number / (size or 1)
    decimals = 2 if round(value, 2) < 100 else 1 if round(value, 1) < 1000 else 0
    return f"{value:,.{decimals}f} {prefix}{unit}"


def ceiling_of(result: Record) -> float:
    """Zero for a GPU whose ceilings are unknown."""
    gpu, yardstick = result["card"], YARDSTICKS[result["algo"]]
    return yardstick.h200_ceiling if "H200" in gpu else yardstick.h100_ceiling if "H100" in gpu else 0


def cells_of(result: Record) -> dict[str, str]:
    ours, effective, known = result["hashrate"], result["useful_hashrate"], YARDSTICKS[result["algo"]]
    ceiling, peer, per_joule = ceiling_of(result), known.h200_peer, result["hashes_per_joule"]
    return {"Algorithm": result["algo"],
            "Hashrate": scaled(ours, "H/s"),
            "Of the ceiling": f"{ours / ceiling:.0%}" if ceiling else "",
            "Per joule": scaled(per_joule, "H") if per_joule else "",
            "Power": f"{result['watts']:.0f} W" if per_joule else "",
            "Effective": f"{effective / ours:.1%} at {result['job_time']:g} s" if effective else "",
            "Host": f"{result['host_cpu']:.0%}, {result['host_mib']} MiB",
            "Best open-source kernel": f"{scaled(peer, 'H/s')}, {known.peer_name}" if peer else "",
            "Speedup": f"{ours / peer:.2f}" if peer and "H200" in result["card"] else ""}


def table(results: list[Record]) -> str:
    rows = [cells_of(result) for result in results]
    columns = [(heading, "--:" if i else "---", *(row[heading] for row in rows))
               for i, heading in enumerate(rows[0]) if any(row[heading] for row in rows)]
    return "".join(f"| {' | '.join(row)} |\n" for row in zip(*columns))


def section(title: str, results: list[Record]) -> str:
    """A table for each GPU."""
    runs = defaultdict(list)
    for it in results:
        runs[f"{it['card']}, driver {it['driver']}, in windows of {it['seconds']:g} s."].append(it)
    return f"## {title}\n" + "".join(f"\n{caption}\n\n{table(part)}" for caption, part in runs.items())


def chart(results: list[Record]) -> str:
    """Bars for sluice and the best peer, each as a part of the ceiling of the GPU that it ran on."""
    left, full, top, step = 130, 480, 50, 30
    bottom = top + step * len(results)
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" width="720" height="{bottom + 10}" '
             'font-family="sans-serif" font-size="12"><rect width="100%" height="100%" fill="#fff"/>',
             f'<text x="{left}" y="22" font-size="14">Hashrate as a part of the ceiling: '
             '<tspan fill="#1769aa">sluice</tspan>, '
             '<tspan fill="#777">best open-source kernel</tspan></text>']
    for percent in range(0, 101, 25):
        x = left + full * percent // 100
        parts += [f'<path d="M{x} {top - 4}V{bottom}" stroke="#ddd"/>',
                  f'<text x="{x}" y="{top - 8}" text-anchor="middle">{percent}%</text>']
    for row, result in enumerate(results):
        y, known = top + step * row, YARDSTICKS[result["algo"]]
        ours = full * result["hashrate"] / ceiling_of(result)
        theirs = full * known.h200_peer / known.h200_ceiling
        parts += [f'<text x="{left - 8}" y="{y + 15}" text-anchor="end">{result["algo"]}</text>',
                  f'<rect x="{left}" y="{y}" width="{ours:.0f}" height="14" fill="#1769aa"/>',
                  f'<rect x="{left}" y="{y + 15}" width="{theirs:.0f}" height="8" fill="#aaa"/>',
                  f'<text x="{left + ours + 5:.0f}" y="{y + 11}">{scaled(result["hashrate"], "H/s")}</text>']
    return "\n".join([*parts, "</svg>\n"])


def publish(results: dict[str, Record]) -> None:
    tables = "\n".join(section(title, [results[algorithm] for algorithm in part])
                       for title, part in [("Current coins", LIVE), ("Older algorithms", OLDER)])
    page = ROOT / "docs/performance.md"
    text = re.sub(r"(?<=<!-- tables -->\n).*?(?=<!-- end -->)", lambda _: tables, page.read_text(),
                  flags=re.DOTALL)
    page.write_text(text)
    if all(map(ceiling_of, results.values())):
        page.with_suffix(".svg").write_text(chart([results[algorithm] for algorithm in YARDSTICKS]))
    else:
        print("this GPU's ceilings are unknown, so the chart stays as it was", file=sys.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("algorithms", nargs="*", metavar="ALGO", help="all by default")
    parser.add_argument("--sluice", type=Path, default=ROOT / "build/sluice")
    parser.add_argument("--seconds", type=float, default=30, help="the window for each hashrate")
    parser.add_argument("--from", dest="saved", type=Path, help="what this script printed, in any runs")
    options = parser.parse_args()
    if unknown := set(options.algorithms) - set(YARDSTICKS):
        parser.error(f"no yardstick for: {', '.join(unknown)}")
    results = {}
    algorithms = options.algorithms or list(YARDSTICKS)
    for result in (map(json.loads, options.saved.read_text().splitlines()) if options.saved
                   else measure(str(options.sluice.resolve()), algorithms, options.seconds)):
        print(json.dumps(result), flush=True)
        results[result["algo"]] = result
    if missing := [algorithm for algorithm in YARDSTICKS if algorithm not in results]:
        print(f"the page stays as it was, since it also needs {', '.join(missing)}", file=sys.stderr)
    else:
        publish(results)


if __name__ == "__main__":
    main()
