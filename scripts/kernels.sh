#!/usr/bin/env bash
# Compiles the kernels for AMD's, NVIDIA's and Intel's GPUs and for phones', none of which need be here.
# See docs/kernels.md.
# Usage: scripts/kernels.sh [ALGO...] [--chips CHIP,...] [--every-kernel] [--keep FOLDER]
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/common.sh"

tools=$root/build-kernels

# from_conda FOLDER PACKAGE...
from_conda() {
  [[ ! -e $tools/$1 ]] || return 0
  has micromamba || { say "micromamba is needed to fetch ${*:2} from conda-forge." && exit 1; }
  micromamba create -q -y -p "$tools/draft" -c conda-forge --override-channels --no-deps "${@:2}" >&2
  mv "$tools/draft" "$tools/$1"
}

# Debian's packages are only unpacked: libclc-19 would remove Rusticl, and unstable needs a newer C library.
unpack_into() {
  for package in "${@:2}"; do dpkg -x "$package" "$tools/draft"; done
  mv "$tools/draft" "$tools/$1"
  rm -r "$tools/apt"
}

fetch_libclc() {
  mkdir -p "$tools/apt"
  (cd "$tools/apt" && apt-get -qq download libclc-19)
  unpack_into libclc "$tools"/apt/*.deb
}

# from_unstable FOLDER ARCHITECTURE PACKAGE...: with all that they depend on.
from_unstable() {
  [[ ! -e $tools/$1 ]] || return 0
  local state=$tools/apt
  local apt=(apt-get -qq -o "Dir::Etc::SourceParts=$state/parts" -o Dir::Etc::SourceList=/dev/null
    -o "Dir::State::Lists=$state/lists" -o "Dir::State::status=$state/status" -o "Dir::Cache=$state/cache"
    -o "APT::Architecture=$2" -o "APT::Architectures=$2")
  mkdir -p "$state/parts" "$state/lists/partial" "$state/cache/archives/partial"
  touch "$state/status"
  sed '/^$/,$d; s/^Suites:.*/Suites: sid/' /etc/apt/sources.list.d/debian.sources >"$state/parts/sid.sources"
  "${apt[@]}" update >&2
  "${apt[@]}" install -y -d --no-install-recommends "${@:3}" >&2
  unpack_into "$1" "$state"/cache/archives/*.deb
}

build_mesa_compile() {
  local mesa=$tools/mesa libraries=$tools/mesa/usr/lib/aarch64-linux-gnu
  ln -sfn usr/lib "$mesa/lib"
  clang-19 --target=aarch64-linux-gnu --sysroot="$mesa" -idirafter /usr/include -fuse-ld=lld-16 -nostdlib \
    -rdynamic "$root/scripts/mesa_compile.c" "$libraries"/{Scrt1.o,libc.so.6,libOpenCL.so.1} \
    -o "$mesa/mesa_compile"
}

install_for "to compile the kernels" build cpu-device kernels
rm -rf "$tools/draft" "$tools/apt"
from_conda rocm rocm-device-libs=6.4.3
# CUDA 13 no longer knows sm_61.
from_conda cuda cuda-nvcc-tools=12.9
from_conda disasm cuda-nvdisasm=12.9
[[ -e $tools/libclc ]] || fetch_libclc
host=$(dpkg --print-architecture)
# Debian 12's ocloc does not know the Arc B cards, and only the Mesa for arm64 knows Mali.
from_unstable intel "$host" intel-ocloc libigc2 libigdfcl2
from_unstable mesa arm64 mesa-opencl-icd mesa-drm-shim ocl-icd-libopencl1 libc6-dev
from_unstable qemu "$host" qemu-user
build_mesa_compile

if [[ -z ${SLUICE_BUILD:-} ]]; then
  export SLUICE_BUILD=$root/build-test
  configure test
  cmake --build "$SLUICE_BUILD" --target sluice shim --parallel "$(build_jobs)" >&2
fi
use_pocl
exec python3 "$root/scripts/kernels.py" --tools "$tools" "$@"
