#!/usr/bin/env python3
"""Finds names of the C library that a source file uses without their header. Usage: scripts/includes.py [SRC]

glibc's headers include each other freely, so such a file compiles here. It fails on Android, whose headers
include less, and with newer releases of libc++.
"""
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

STANDARD = "ctype errno limits math signal stdio stdlib string time".split()
# Of two headers that declare a name, the earlier one is its home.
HEADERS = [f"{name}.h" for name in (
    *STANDARD, "unistd", "sys/stat", "sys/file", "fcntl", "dlfcn", "malloc", "poll", "pthread", "syslog",
    "pwd", "sys/ioctl", "sys/mman", "sys/resource", "sys/uio", "sys/wait", "sys/socket", "sys/un",
    "netinet/in", "netinet/tcp", "arpa/inet", "netdb")]
# libuv's interface is made of their types, so uv.h includes them on every system.
FROM_LIBUV = {"sys/socket.h", "netinet/in.h", "netinet/tcp.h", "arpa/inet.h", "netdb.h"}
ALSO_IN_CPP_HEADERS = {"abs", "bind", "getline", "remove"}

PRIVATE_HEADER = re.compile(r"(bits|asm|asm-generic|linux)/")
COMMENT_OR_TEXT = re.compile(
    r"""//.*|/\*(?s:.*?)\*/|R"(\w*)\((?s:.*?)\)\1"|"(\\.|[^"\\\n])*"|'(\\.|[^'\\])'""")
MACRO_OR_STD_NAME = re.compile(r"\b[A-Z][A-Z0-9_]+\b|\berrno\b|(?<=\bstd::)\w+(?=[(,)}])")
CALL = re.compile(r"(?<![\w.>:])\w+(?=\()")
DECLARATION = re.compile(r"(?:\b(?!return|else)\w+|\S>)[*&]* (\w+)(?=[(;,)]| =)")


def names_in(header: str) -> Iterator[str]:
    """The macros and functions of the header and its private parts, without other public headers'."""
    lines = subprocess.run(["cpp", "-dD", "-D_GNU_SOURCE", "-"], input=f"#include <{header}>", text=True,
                           capture_output=True, check=True).stdout.splitlines()
    open_files: list[str] = []
    for line in lines:
        if entered := re.match(r'# \d+ "(?:.*/include/(?:\w+-linux-\w+/)?)?(.*)" 1', line):
            open_files.append(entered[1])
        elif re.match(r'# \d+ ".*" 2', line):
            open_files.pop()
        elif [name for name in open_files if not PRIVATE_HEADER.match(name)][-1:] == [header]:
            yield from re.findall(r"^#define (\w+)", line) or re.findall(r"\bextern [^(]*?(\w+) \(", line)


def with_own_headers(path: Path, src: Path, seen: set[Path]) -> str:
    if path in seen or not path.exists():
        return ""
    seen.add(path)
    text = path.read_text(encoding="utf-8")
    headers = re.findall(r'#include "(.+)"', text)
    return text + "".join(with_own_headers(src / header, src, seen) for header in headers)


def missing_headers(path: Path, src: Path, homes: dict[str, str]) -> Iterator[str]:
    visible = with_own_headers(path, src, set())
    included = set(re.findall(r"#include <(.+)>", visible))
    included |= {f"{name}.h" for name in STANDARD if f"c{name}" in included}
    if "uv.h" in included:
        included |= FROM_LIBUV
    code = COMMENT_OR_TEXT.sub("", path.read_text(encoding="utf-8"))
    own_names = set(DECLARATION.findall(COMMENT_OR_TEXT.sub("", visible)))
    used = set(MACRO_OR_STD_NAME.findall(code)) | (set(CALL.findall(code)) - own_names)
    for name in sorted(used & homes.keys() - ALSO_IN_CPP_HEADERS):
        if (home := homes[name]) not in included:
            header = f"c{home[:-2]}" if home[:-2] in STANDARD else home
            yield f"{path.relative_to(src)}: {name} needs <{header}>"


def main() -> int:
    src = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parents[1] / "src"
    homes = {name: header for header in reversed(HEADERS) for name in names_in(header)}
    paths = [path for path in sorted(src.rglob("*"))
             if path.suffix in (".h", ".cpp") and path.parent.name != "windows"]
    findings = [finding for path in paths for finding in missing_headers(path, src, homes)]
    for finding in findings:
        print(finding, file=sys.stderr)
    return 1 if findings else 0


if __name__ == "__main__":
    sys.exit(main())
