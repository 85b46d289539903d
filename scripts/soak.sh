#!/usr/bin/env bash
# Mines on two PoCL devices through random trouble with pools, nodes, reloads, signals and the driver.
# Usage: scripts/soak.sh [MINUTES [SEED]]. By default an hour, with a new seed that it prints.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/common.sh"

install_for "to build and test sluice" build test
build test
cd "$root/tests/e2e"
SLUICE_BUILD=$root/build-test SLUICE_MINUTES=${1:-60} SLUICE_SEED=${2:-} python3 -m unittest long_soak
