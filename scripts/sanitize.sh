#!/usr/bin/env bash
# Runs the tests under ASan and UBSan (address), under TSan (thread), or by default under both.
# CMakePresets.json leaves out the slowest tests. Under TSan it keeps only the unit tests that have threads, and a
# few whole runs.
# Further arguments go to ctest, so this runs every test: scripts/sanitize.sh thread -R . -E Oclgrind
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/common.sh"

presets=(address thread)
case ${1:--} in
  address | thread) presets=("$1") && shift ;;
  -*) ;;
  *) say "Usage: $0 [address|thread] [CTEST ARGUMENTS]" && exit 2 ;;
esac

install_for "to test sluice under the sanitizers" build test sanitize
build test # The tests' pools judge shares by it.
CXX=$(clang_tool clang++)
export CXX
cd "$root"
for preset in "${presets[@]}"; do
  build "$preset"
  ctest --preset "$preset" "$@"
done
