#!/usr/bin/env bash
# Builds with Clang and libc++ as Termux does, checks that nothing is called that Android 7 (API 24) lacks,
# and runs the demo.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/common.sh"

install_for "to build with libc++" build libc++ cpu-device
build libcxx
sluice=$root/build-libcxx/sluice

too_new='aligned_alloc|getrandom|getentropy|posix_spawn\w*|glob|memfd_create|backtrace|pthread_setaffinity_np'
too_new+='|pthread_cancel|pthread_mutexattr_setrobust|shm_open|close_range|nl_langinfo'
# libc++ calls pthread_cond_clockwait itself, though not on Android 7, so that one is sought in the source.
if nm -Du "$sluice" | grep -E " ($too_new)(@|$)" || grep -rw pthread_cond_clockwait "$root/src"; then
  say "Android's C library lacks these functions."
  exit 1
fi
use_pocl
"$sluice" demo --shares 2
