#!/usr/bin/env python3
"""Benchmarks the first GPU, and rewrites the table and the chart of docs/performance.md."""
import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
Record = dict[str, Any]


@dataclass
class Yardstick:
    """In H/s. docs/performance.md says where these come from."""
    h100_ceiling: float
    h200_ceiling: float
    h200_peer: float = 0
    peer_name: str = ""


YARDSTICKS = {
    "lyra2v2-webchain": Yardstick(59.5e3, 78.3e3, 9445, "2019 OpenCL kernel"),
    "lyra2-webchain": Yardstick(21.9e3, 28.9e3, 4135, "2019 OpenCL kernel"),
    "cn/0": Yardstick(11.7e3, 14.0e3, 11229, "xmrig-cuda"),
    "cn/2": Yardstick(11.1e3, 14.1e3, 10726, "xmrig-cuda"),
    "cn/r": Yardstick(11.1e3, 14.1e3, 10308, "XMRig OpenCL"),
    "cn-lite/1": Yardstick(23.4e3, 28.0e3, 22458, "xmrig-cuda"),
    "cn-heavy/0": Yardstick(15.6e3, 18.7e3, 9655, "xmrig-cuda"),
    "cn-pico": Yardstick(88.6e3, 113e3, 85741, "xmrig-cuda"),
    "cn/upx2": Yardstick(354e3, 452e3, 287380, "xmrig-cuda"),
    "cn/gpu": Yardstick(19.6e3, 19.6e3),
    "sha256d": Yardstick(9.24e9, 9.24e9, 7353e6, "cgminer"),
    "kawpow": Yardstick(185e6, 262e6, 122e6, "XMRig OpenCL"),
    "etchash": Yardstick(370e6, 523e6),
}


def measure(sluice: str, seconds: float, useful: str) -> list[Record]:
    """The device, and then a result for each algorithm. No config or tuning file is in sight."""
    with tempfile.TemporaryDirectory() as home:
        def ask(*arguments: str) -> Any:
            return json.loads(subprocess.check_output([sluice, *arguments, "--json"], cwd=home,
                                                      env={**os.environ, "XDG_CONFIG_HOME": home}))

        device = next(it for it in ask("devices") if it["type"] == "gpu")
        records = [{key: device[key] for key in ("name", "driver")} | {"seconds": seconds}]
        print(json.dumps(records[0]), flush=True)
        for algorithm in YARDSTICKS:
            jobs = ["--job-time", "15"] if re.search(useful, algorithm) else []
            records.append(ask("bench", "-a", algorithm, "--devices", str(device["index"]), "--no-tuning",
                               "--seconds", str(seconds), *jobs))
            print(json.dumps(records[-1]), flush=True)
        return records


def rate(hashes: float) -> str:
    return f"{hashes / 1e6:,.1f} MH/s" if hashes >= 1e6 else f"{hashes / 1e3:.2f} kH/s"


def ceiling_of(card: str, algorithm: str) -> float:
    """Zero for a card whose ceilings are unknown."""
    yardstick = YARDSTICKS[algorithm]
    return yardstick.h200_ceiling if "H200" in card else yardstick.h100_ceiling if "H100" in card else 0


def table(device: Record, results: list[Record]) -> str:
    rows = []
    for result in results:
        ours, known = result["hashrate"], YARDSTICKS[result["algo"]]
        ceiling, peer = ceiling_of(device["name"], result["algo"]), known.h200_peer
        useful = result["useful_hashrate"]
        cells = [result["algo"], rate(ours), f"{useful / ours:.1%}" if useful else "",
                 f"{result['host_cpu']:.0%}", rate(ceiling) if ceiling else "",
                 f"{ours / ceiling:.0%}" if ceiling else "",
                 f"{rate(peer)}, {known.peer_name}" if peer else "",
                 f"{ours / peer:.2f}" if peer and "H200" in device["name"] else ""]
        rows.append(cells)
    headings = ["Algorithm", "Rate", "Useful", "Host", "Ceiling", "Share of it", "Best peer on an H200",
                "Times that"]
    columns = [(heading, "--:" if i else "---", *cells)
               for i, (heading, cells) in enumerate(zip(headings, zip(*rows))) if any(cells)]
    return "\n".join([f"{device['name']}, driver {device['driver']}, in windows of {device['seconds']:g} s.",
                      "", *(f"| {' | '.join(row)} |" for row in zip(*columns))])


def chart(card: str, results: list[Record]) -> str:
    """Bars for sluice and the best peer, each as a share of the ceiling of the card that it ran on."""
    left, full, top, step = 130, 480, 50, 30
    bottom = top + step * len(results)
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" width="720" height="{bottom + 10}" '
             'font-family="sans-serif" font-size="12"><rect width="100%" height="100%" fill="#fff"/>',
             f'<text x="{left}" y="22" font-size="14">Share of the ceiling: <tspan fill="#1769aa">sluice on '
             f'{card}</tspan>, <tspan fill="#777">best peer on H200</tspan></text>']
    for percent in range(0, 101, 25):
        x = left + full * percent // 100
        parts += [f'<path d="M{x} {top - 4}V{bottom}" stroke="#ddd"/>',
                  f'<text x="{x}" y="{top - 8}" text-anchor="middle">{percent}%</text>']
    for row, result in enumerate(results):
        y, known = top + step * row, YARDSTICKS[result["algo"]]
        ours = full * result["hashrate"] / ceiling_of(card, result["algo"])
        theirs = full * known.h200_peer / known.h200_ceiling
        parts += [f'<text x="{left - 8}" y="{y + 15}" text-anchor="end">{result["algo"]}</text>',
                  f'<rect x="{left}" y="{y}" width="{ours:.0f}" height="14" fill="#1769aa"/>',
                  f'<rect x="{left}" y="{y + 15}" width="{theirs:.0f}" height="8" fill="#aaa"/>',
                  f'<text x="{left + ours + 5:.0f}" y="{y + 11}">{rate(result["hashrate"])}</text>']
    return "\n".join([*parts, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sluice", type=Path, default=ROOT / "build/sluice")
    parser.add_argument("--seconds", type=float, default=10, help="the window for each algorithm")
    parser.add_argument("--useful", metavar="REGEX", default="", help="take the useful rate only of these")
    parser.add_argument("--from", dest="saved", type=Path, help="what this script printed elsewhere")
    options = parser.parse_args()
    if options.saved:
        device, *results = map(json.loads, options.saved.read_text().splitlines())
    else:
        device, *results = measure(str(options.sluice.resolve()), options.seconds, options.useful)

    page = ROOT / "docs/performance.md"
    text = re.sub(r"(?<=<!-- table -->\n).*?(?=<!-- end -->)", lambda _: table(device, results) + "\n",
                  page.read_text(), flags=re.DOTALL)
    page.write_text(text)
    if ceiling_of(device["name"], results[0]["algo"]):
        page.with_suffix(".svg").write_text(chart(device["name"], results))
    else:
        print("this card's ceilings are unknown, so the chart stays as it was", file=sys.stderr)


if __name__ == "__main__":
    main()
