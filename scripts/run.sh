#!/usr/bin/env bash
# Installs what is missing, builds the miner into build/, and runs it with these arguments, or else runs
# "sluice demo".
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/common.sh"

readonly no_device=3
sluice=$root/build/sluice

install_for "to build sluice" build
build release

status=0
"$sluice" devices >/dev/null 2>&1 || status=$?
needs_no_driver=' (--opencl-loader|--help|-h|--version|-V|--dry-run|--cpu)[ =]'
if ((status == no_device)) && ! in_termux && ! [[ " $* " =~ $needs_no_driver ]]; then
  install_for "to run OpenCL on the CPU, since no GPU driver was found" cpu-device
fi

if (($# == 0)); then set -- demo; fi
exec "$sluice" "$@"
