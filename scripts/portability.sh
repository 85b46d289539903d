#!/usr/bin/env bash
# Puts the kernels before other judges than PoCL: Oclgrind, Rusticl, and Clang for strict OpenCL C 1.2, AMD and NVIDIA.
# Arguments go to ctest.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/common.sh"

install_for "to build and test sluice" build test
build test
cd "$root"
ctest --preset portability "$@"
