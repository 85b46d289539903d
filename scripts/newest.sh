#!/usr/bin/env bash
# Builds with the newest release of each library, from conda-forge, and runs the demo. Termux and the rolling
# distributions have these long before Debian does.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/common.sh"

install_for "to build with the newest libraries" build cpu-device
libraries=(fmt spdlog cli11 rapidjson libuv openssl libcurl libmicrohttpd opencl-headers)
prefix=$build_cache/newest
conda_environment "$prefix" "${libraries[@]}"
micromamba update -y -q --override-channels -c conda-forge -p "$prefix" --all >&2
micromamba list -p "$prefix" | grep -wF "$(printf '%s\n' "${libraries[@]}")" >&2

folder=$root/build-newest
PKG_CONFIG_PATH=$prefix/lib/pkgconfig cmake -S "$root" -B "$folder" --log-level=WARNING -DCMAKE_BUILD_TYPE=Quick \
  "-DCMAKE_PREFIX_PATH=$prefix" "-DSLUICE_WERROR=${SLUICE_WERROR:-OFF}" >&2
cmake --build "$folder" --parallel "$(build_jobs)" >&2
run_demo "$folder/sluice"
