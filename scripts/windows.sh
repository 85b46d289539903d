#!/usr/bin/env bash
# Builds for Windows x64 with MinGW, on Debian 12, and tries the result under Wine with PoCL behind it.
# Usage: scripts/windows.sh         makes build/packages/sluice-VERSION-windows-x64.zip, and runs its demo
#        scripts/windows.sh quick   runs the demo from the cheapest build, which needs micromamba
#        scripts/windows.sh test    makes the zip, then runs the unit tests and a set of whole runs
set -euo pipefail
# shellcheck source=scripts/static.sh
source "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/static.sh"

mode=${1:-package}
[[ $mode =~ ^(package|quick|test)$ ]] || { say "Usage: $0 [quick|test]" && exit 2; }
install_for "to build for Windows" build static windows cpu-device
if [[ $mode == test ]]; then install_for "to test under Wine" test; fi

export WINEPREFIX=$build_cache/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' LC_ALL=C.UTF-8
use_pocl
make_trial_folder

# GNU's archiver and linker take minutes over C++ for Windows, and LLVM's take seconds. Debian's MinGW ignores
# -fuse-ld.
use_llvm_linker() {
  local llvm=/usr/lib/llvm-16/bin
  printf '*linker:\n%s\n' "$llvm/ld.lld" >"$prefix/lld.specs"
  options+=("-DCMAKE_AR=$llvm/llvm-ar" "-DCMAKE_RANLIB=$llvm/llvm-ranlib"
    "-DCMAKE_EXE_LINKER_FLAGS=-specs=$prefix/lld.specs -fno-use-linker-plugin -static -s -Wl,--gc-sections")
}

# This compiler's std::filesystem writes paths as UTF-8, but reads them as Latin-1. A copy of its header, which is
# found first, reads UTF-8 too.
mend_paths() {
  mkdir -p "$prefix/include/bits"
  [[ -e $prefix/include/bits/fs_path.h ]] ||
    sed 's/_UCvt : std::codecvt<wchar_t, char, std::mbstate_t>/_UCvt : std::codecvt_utf8_utf16<wchar_t>/' \
      "$("$CXX" -print-file-name=include)/c++/bits/fs_path.h" >"$prefix/include/bits/fs_path.h"
}

build_googletest() {
  [[ ! -e $prefix/lib/libgtest_main.a ]] || return 0
  cmake -S /usr/src/googletest -B "$trial/googletest" "${cmake_cross[@]}" -DBUILD_GMOCK=OFF
  cmake --build "$trial/googletest" --parallel "$(build_jobs)" --target install
}

# The two largest libraries are conda-forge's DLLs here, in a prefix of their own.
borrow_libraries() {
  local dlls=$build_cache/windows-dlls
  prefix=$build_cache/windows-quick
  conda_environment "$dlls" --platform win-64 openssl=3 libcurl=8.18
  mkdir -p "$prefix"/{include,lib/pkgconfig}
  ln -sf "$dlls"/Library/include/{openssl,curl} "$prefix/include"
  printf 'Name: libcurl\nDescription:\nVersion: 8\nLibs: %s\n' "$dlls/Library/lib/libcurl.lib" >"$prefix/lib/pkgconfig/libcurl.pc"
  options+=(-DCMAKE_BUILD_TYPE=Quick
    "-DLIB_EAY=$dlls/Library/lib/libcrypto.lib" "-DSSL_EAY=$dlls/Library/lib/libssl.lib")
  pinned_sources=("${pinned_sources[@]:2}")
  export WINEPATH=$dlls/Library/bin
}

# Wine takes a prefix whose making was cut short for a whole one, and then has no random numbers.
make_wine_prefix() {
  [[ ! -e $WINEPREFIX/complete ]] || return 0
  rm -rf "$WINEPREFIX"
  wineboot -i
  wineserver --wait # It writes the registry as it ends.
  touch "$WINEPREFIX/complete"
}

# check_imports PROGRAM
check_imports() {
  local systems='advapi32|bcrypt|crypt32|iphlpapi|kernel32|msvcrt|user32|userenv|winmm|ws2_32'
  if "$triplet-objdump" -p "$1" | grep 'DLL Name' | grep -viE " ($systems)\.dll"; then
    say "Windows does not have these, or the manifest does not name their folder."
    return 1
  fi
}

# add_batch_files FOLDER
add_batch_files() {
  local coin
  for coin in $(wine "$1/sluice.exe" coins --json | jq -r '.[].ticker'); do
    sed "s/@COIN@/$coin/g; s/\$/\r/" "$root/packaging/windows/mine.bat" >"$1/mine-$coin.bat"
  done
}

package() {
  local name=sluice-$version-windows-x64
  zip=$root/build/packages/$name.zip
  mkdir -p "$trial/$name" "$root/build/packages"
  cp "$folder/sluice.exe" "$trial/$name"
  add_documents "$trial/$name"
  cp /usr/share/doc/mingw-w64-common/copyright "$trial/$name/licences/mingw-w64"
  add_batch_files "$trial/$name"
  rm -f "$zip"
  (cd "$trial" && zip -qr "$zip" "$name")
  add_lgpl_source
  say "Made $zip"
}

folder=$root/build-windows options=(-DSLUICE_TESTS=OFF)
if [[ $mode == quick ]]; then folder+=-quick; borrow_libraries; fi
use_toolchain Windows x86_64-w64-mingw32 x86_64-w64-mingw32-g{cc,++}-posix
build_libraries
use_llvm_linker
mend_paths
if [[ $mode == test ]]; then
  build_googletest >&2
  options+=(-DSLUICE_TESTS=ON -DCMAKE_CROSSCOMPILING_EMULATOR=wine)
fi
build_static "$folder" "${options[@]}"
if [[ $mode != quick ]]; then check_imports "$folder/sluice.exe"; fi
make_wine_prefix
if [[ $mode == test ]]; then
  wine reg add 'HKCU\Software\Wine\Drivers' /v Graphics /d null /f # So that windows can be made with no display.
  wineserver --wait # A running desktop keeps its driver.
fi
run_demo wine "$folder/sluice.exe"

if [[ $mode != quick ]]; then package; fi
if [[ $mode == test ]]; then
  ctest --test-dir "$folder" -L unit --output-on-failure --no-tests=error
  # The tests' pools judge shares by this.
  printf '#!/bin/sh\nexec wine "%s" "$@"\n' "$folder/sluice.exe" >"$folder/sluice"
  chmod +x "$folder/sluice"
  cd "$root/tests/e2e"
  SLUICE_BUILD=$folder SLUICE_ZIP=$zip python3 -m unittest -v long_windows
fi
