#!/usr/bin/env bash
# Installs what is missing, builds into build-test/, and runs the tests. No GPU is needed.
# Arguments go to ctest: scripts/test.sh -R config
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/common.sh"

install_for "to build and test sluice" build test
build test
cd "$root"
ctest --preset test "$@"
grep -E '\.\.\. skipped|^\[  SKIPPED \] .*\)$' build-test/Testing/Temporary/LastTest.log || true
