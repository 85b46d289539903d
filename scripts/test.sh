#!/usr/bin/env bash
# Installs what is missing, builds into build-test/, and runs the tests. No GPU is needed.
# Usage: scripts/test.sh [portability] [CTEST ARGUMENTS], such as scripts/test.sh -R config
# With "portability", the kernels go before other judges than PoCL: Oclgrind, Rusticl, and Clang for strict
# OpenCL C 1.2, AMD and NVIDIA.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/common.sh"

preset="test"
if [[ ${1:-} == portability ]]; then preset=$1 && shift; fi

install_for "to build and test sluice" build test
build test
cd "$root"
ctest --preset "$preset" "$@"
grep -E '\.\.\. skipped|^\[  SKIPPED \] .*\)$' build-test/Testing/Temporary/LastTest.log || true
