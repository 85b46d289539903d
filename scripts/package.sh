#!/usr/bin/env bash
# Makes a .deb and the tarball in build/packages, and runs the demo from each.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/common.sh"

install_for "to package sluice" build package cpu-device
build release
make_trial_folder
cpack --config "$root/build/CPackConfig.cmake" -B "$trial" >&2
dpkg -x "$trial"/*.deb "$trial/deb"
run_demo "$trial/deb/usr/bin/sluice"
mkdir -p "$root/build/packages"
mv "$trial"/*.deb "$root/build/packages"

"$root/scripts/tarball.sh"
