#!/usr/bin/env bash
# Makes build/packages/sluice-VERSION.tar.gz, whose program needs only glibc 2.17 and the GPU's driver, and runs
# its demo. It needs Debian 12 and micromamba.
# Usage: scripts/tarball.sh [test]   where "test" also mines in a root file system of that age, which needs root
set -euo pipefail
# shellcheck source=scripts/static.sh
source "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/static.sh"

install_for "to make the tarball" build static tarball cpu-device
toolchain=$build_cache/old-toolchain
conda_environment "$toolchain" gxx_linux-64=13.4.0 sysroot_linux-64=2.17
use_toolchain Linux x86_64-conda-linux-gnu "$toolchain"/bin/x86_64-conda-linux-gnu-g{cc,++}
build_libraries
build_static "$root/build-tarball" \
  "-DCMAKE_EXE_LINKER_FLAGS=-static-libstdc++ -static-libgcc -s -Wl,--gc-sections,--as-needed"

make_trial_folder
folder=$trial/sluice
mkdir -p "$folder" "$root/build/packages"
cp "$root"/build-tarball/{sluice,h-manifest.conf,mmp-external.conf} "$root"/packaging/{hiveos,mmpos}/*.sh "$folder"
add_documents "$folder"
patchelf --remove-rpath "$folder/sluice" # This compiler writes its own folder there.
if patchelf --print-needed "$folder/sluice" | grep -vE '^(lib(c|m|dl|rt|pthread)|ld-linux-x86-64)\.so'; then
  say "These libraries are no part of glibc."
  exit 1
fi
tar -C "$trial" --owner 0 --group 0 -czf "$root/build/packages/sluice-$version.tar.gz" sluice
add_lgpl_source
run_demo "$folder/sluice"
say "Made $root/build/packages/sluice-$version.tar.gz"

if [[ ${1:-} == test ]]; then
  install_for "to test the tarball" test
  CONDA_OVERRIDE_GLIBC=2.17 conda_environment "$build_cache/old-driver" pocl-cpu ocl-icd binutils sysroot_linux-64=2.17
  cd "$root/tests/e2e"
  SLUICE_BUILD=$folder OLD_DRIVER=$build_cache/old-driver python3 -m unittest -v long_tarball
fi
