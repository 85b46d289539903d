#!/usr/bin/env python3
"""Holds the source to the three rules of docs/architecture.md. Usage: scripts/layers.py [SRC]"""
import graphlib
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

OWN_SRC = Path(__file__).resolve().parents[1] / "src"
# What each layer may use, with all that those may.
MAY_USE: dict[str, list[str]] = {
    "platform": [],
    "base": ["platform"],
    "crypto": ["base"],
    "work": ["crypto"],
    "settings": ["crypto"],
    "config": ["settings"],
    "net/io": ["base"],
    "net/protocols": ["work", "settings"],
    "net/pool": ["net/io", "net/protocols"],
    "backend/hardware": ["settings"],
    "backend/opencl/driver": ["settings"],
    "backend/opencl/programs": ["backend/opencl/driver"],
    "backend/opencl/dag": ["backend/opencl/programs"],
    "backend/opencl/search": ["backend/opencl/dag", "work"],
    "backend/opencl/families": ["backend/opencl/search"],
    "backend/rig": ["backend/opencl/families", "backend/hardware"],
    "backend/tuning": ["backend/rig"],
    "app": ["config", "net/pool", "backend/tuning"],
    "main.cpp": ["app"],
}
KNOW_ALGORITHMS = ("crypto/", "net/protocols/", "backend/opencl/families/")
BRANCH_ON_ALGORITHM = re.compile(
    r'\balgo\w*(\(\))?(\.|->)(name|family)(\s*[=!]=\s*"|\.(starts|ends)_with\()|\bfind_algorithm\("')
# A standard header has no extension, and these are the libraries' and the processors'.
PORTABLE_HEADER = re.compile(
    r"\w+|(fmt|spdlog|rapidjson|CLI|CL|openssl|curl|wslay)/.*|(uv|microhttpd|\w+intrin|arm_neon)\.h")
# By a macro, by a name such as is_windows, or by a trait that gives the system away.
SYSTEM_QUESTION = re.compile(
    r"\b(_WIN32|_WIN64|_MSC_VER|__MINGW\d+__|__linux__|__unix__|__ANDROID__|__APPLE__|__GLIBC__|__BIONIC__"
    r"|(is|is_on|has)_(windows|linux|posix|android|termux)\w*|preferred_separator|uv_os_uname)\b"
    r'|[=!]=\s*"\.(exe|dll|so)"|"(ANDROID_ROOT|TERMUX_VERSION|WINDIR|SystemRoot)"')


def layer_of(path: str) -> str | None:
    return next((layer for layer in MAY_USE if f"{path}/".startswith(f"{layer}/")), None)


def reach(layer: str) -> set[str]:
    return {layer}.union(*map(reach, MAY_USE[layer]))


def own_includes(text: str) -> list[str]:
    return re.findall(r'^\s*#\s*include "(.+\.h)"', text, re.MULTILINE)


def breaches_of_layers(sources: dict[str, str]) -> Iterator[str]:
    folders: dict[Path, set[Path]] = defaultdict(set)
    for path, text in sources.items():
        layer = layer_of(path)
        if layer is None:
            yield f"{path}: lies in no layer"
            continue
        for header in own_includes(text):
            if layer_of(header) not in reach(layer):
                yield f"{path}: {layer} may not include {header}"
            # A folder lists its subfolders in a table, and they use its types: that is no circle.
            here, there = Path(path).parent, Path(header).parent
            if not (here.is_relative_to(there) or there.is_relative_to(here)):
                folders[here].add(there)
    try:
        graphlib.TopologicalSorter(folders).prepare()
    except graphlib.CycleError as circle:
        yield f"folders form a circle: {', '.join(map(str, circle.args[1]))}"


def comparison_with_algorithm_name() -> re.Pattern[str]:
    """Matches `name == "cn/0"` whatever the variable is called. The names come from the table of coins."""
    coins = (OWN_SRC / "crypto/coin.cpp").read_text(encoding="utf-8")
    stems = re.findall(r'^\s*\{"[A-Z]+", "[^"]+", "(\w+)', coins, re.MULTILINE)
    name = rf'"({"|".join(stems)})([-/][^"]*)?"'
    return re.compile(rf"([=!]=\s*|_with\(){name}|{name}\s*[=!]=")


def breaches_of_families(sources: dict[str, str], families: list[str]) -> Iterator[str]:
    comparison = comparison_with_algorithm_name()
    for family in families:
        for place in f"crypto/{family}", f"backend/opencl/families/{family}":
            if not any(path.startswith((f"{place}/", f"{place}.")) for path in sources):
                yield f"{place}: missing, though there are kernels of that name"
    for path, text in sources.items():
        if path.startswith(KNOW_ALGORITHMS):
            continue
        for header in own_includes(text):
            if any(header.startswith(f"crypto/{family}/") for family in families):
                yield f"{path}: includes one family's {header}"
        if branch := BRANCH_ON_ALGORITHM.search(text) or comparison.search(text):
            yield f"{path}: branches on an algorithm with {branch[0]}"


def breaches_of_platform(sources: dict[str, str]) -> Iterator[str]:
    for path, text in sources.items():
        if layer_of(path) == "platform":
            continue
        for header in re.findall(r"^\s*#\s*include <(.+)>", text, re.MULTILINE):
            if not PORTABLE_HEADER.fullmatch(header):
                yield f"{path}: only platform may include <{header}>"
        if question := SYSTEM_QUESTION.search(text):
            yield f"{path}: only platform may ask for {question[0]}"


def main() -> int:
    src = Path(sys.argv[1]) if len(sys.argv) > 1 else OWN_SRC
    sources = {path.relative_to(src).as_posix(): path.read_text(encoding="utf-8")
               for path in sorted(src.rglob("*")) if path.suffix in (".h", ".cpp")}
    families = [folder.name for folder in src.glob("backend/opencl/cl/*") if folder.is_dir()]
    breaches = [*breaches_of_layers(sources), *breaches_of_families(sources, families),
                *breaches_of_platform(sources)]
    for breach in breaches:
        print(breach, file=sys.stderr)
    return 1 if breaches else 0


if __name__ == "__main__":
    sys.exit(main())
