#!/usr/bin/env bash
# Builds and installs into the folder given, by default ~/.local, or Termux's own prefix.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/common.sh"

prefix=$HOME/.local
if in_termux; then prefix=$PREFIX; fi
prefix=$(realpath -m "${1:-$prefix}")

install_for "to build sluice" build
build release
cmake --install "$root/build" --prefix "$prefix" >&2
say "Installed. Try: $prefix/bin/sluice demo"
