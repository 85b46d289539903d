#!/usr/bin/env bash
# Mines three blocks through Iron Fish's own pool and node, on 127.0.0.1. It needs Node.js 20 and npm.
# With SLUICE_BUILD set to a build folder, it tests the sluice there and builds nothing.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/common.sh"

has npm || { say "This needs Node.js 20 and npm." && exit 1; }
sdk=$build_cache/ironfish
npm install --prefix "$sdk" --ignore-scripts --no-audit --no-fund @ironfish/sdk@2.12.0 >&2
if [[ -z ${SLUICE_BUILD:-} ]]; then
  install_for "to build and test sluice" build test
  build test
fi
cd "$root/tests/e2e"
NODE_PATH=$sdk/node_modules SLUICE_BUILD=${SLUICE_BUILD:-$root/build-test} python3 -m unittest long_ironfish
