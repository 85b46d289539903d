#!/usr/bin/env bash
# Builds for 64-bit and 32-bit Arm, and runs known answers and the demo under qemu-user, on Arm's PoCL.
# Usage: scripts/cross.sh [arm64] [armhf]
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/common.sh"

install_for "to build for Arm" build cross

# Unpacks Debian's libraries for $architecture into $sysroot, and leaves the system's own packages alone.
fetch_libraries() {
  local state=$folder/apt package
  local apt=(apt-get -qq -o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture"
    -o "Dir::State::Lists=$state/lists" -o "Dir::State::status=$state/status" -o "Dir::Cache=$state/cache")
  mkdir -p "$state/lists/partial" "$state/cache/archives/partial" "$sysroot"
  touch "$state/status"
  "${apt[@]}" update
  "${apt[@]}" install -y -d --no-install-recommends pocl-opencl-icd ocl-icd-libopencl1 opencl-c-headers \
    libstdc++6 libuv1-dev rapidjson-dev libcli11-dev libfmt-dev libspdlog-dev libssl-dev libcurl4-openssl-dev \
    libmicrohttpd-dev
  for package in "$state"/cache/archives/*.deb; do dpkg -x "$package" "$sysroot"; done
  # A link to /lib would lead out of the folder.
  find "$sysroot" -type l -lname '/*' -exec sh -c 'ln -sfn "$1$(readlink "$2")" "$2"' - "$sysroot" {} \;
  touch "$folder/fetched"
}

cross_build() {
  PKG_CONFIG_SYSROOT_DIR=$sysroot PKG_CONFIG_LIBDIR=$sysroot/usr/lib/$triplet/pkgconfig \
    cmake -S "$root" -B "$folder" --log-level=WARNING -DCMAKE_SYSTEM_NAME=Linux -DSLUICE_WERROR=ON \
    "-DCMAKE_CXX_COMPILER=$triplet-g++" "-DCMAKE_FIND_ROOT_PATH=$sysroot" "-DCMAKE_LIBRARY_ARCHITECTURE=$triplet" \
    -DCMAKE_FIND_ROOT_PATH_MODE_PROGRAM=NEVER "-DCMAKE_CXX_FLAGS=--sysroot=$sysroot -Wno-psabi" \
    "-DCMAKE_EXE_LINKER_FLAGS=-Wl,-rpath-link,$sysroot/usr/lib/$triplet:$sysroot/lib/$triplet"
  cmake --build "$folder" --parallel "$(build_jobs)"
}

# PoCL calls a linker, and finds it only with all three of these variables.
write_launcher() {
  cat >"$folder/emulated" <<END
#!/bin/sh
export OCL_ICD_VENDORS="$sysroot/etc/OpenCL/vendors/pocl.icd" XDG_CACHE_HOME="$folder/cache"
exec $qemu -L "$sysroot" -E LD_LIBRARY_PATH="$sysroot/usr/lib/$triplet:$sysroot/lib/$triplet" \\
  -E COMPILER_PATH=/usr/$triplet/bin -E LIBRARY_PATH=/usr/lib/gcc-cross/$triplet/12:/usr/$triplet/lib \\
  "$folder/sluice" "\$@"
END
  chmod +x "$folder/emulated"
}

if (($# == 0)); then set -- arm64 armhf; fi
for architecture in "$@"; do
  case $architecture in
    arm64) triplet=aarch64-linux-gnu qemu=qemu-aarch64 ;;
    armhf) triplet=arm-linux-gnueabihf qemu=qemu-arm ;;
    *) say "Usage: $0 [arm64] [armhf]" && exit 2 ;;
  esac
  folder=$root/build-$architecture
  sysroot=$folder/sysroot
  [[ -e $folder/fetched ]] || fetch_libraries
  cross_build
  write_launcher
  vectors=("$root/scripts/vectors.py" --sluice "$folder/emulated" --jobs "$(build_jobs)")
  "${vectors[@]}" --cpu
  for algorithm in lyra2v2-webchain cn/upx2 sha256d; do
    "${vectors[@]}" --only "$algorithm"
    "$folder/emulated" demo -a "$algorithm" --shares 2 --hang-timeout 600
  done
  say "$architecture passed"
done
