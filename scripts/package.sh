#!/usr/bin/env bash
# Makes a .deb and a self-contained tarball in build/packages, and runs the demo from each.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/common.sh"

install_for "to package sluice" build package cpu-device
build release
out=$root/build/packages
version=$("$root/build/sluice" --version | cut -d' ' -f2)
folder=$out/sluice
rm -rf "$out"
mkdir -p "$folder/lib" "$folder/licences"
cpack --config "$root/build/CPackConfig.cmake" -B "$out" >&2

cp -r "$root"/{README.md,LICENSE,config.json,docs} "$root"/packaging/{hiveos,mmpos}/*.sh \
  "$root"/build/{h-manifest,mmp-external}.conf "$folder"
strip -o "$folder/sluice" "$root/build/sluice"
# The C and C++ libraries stay the system's, since a GPU's driver may need newer ones than these.
for library in $(ldd "$folder/sluice" | awk '/=>/ && !/lib(c|m|resolv|dl|pthread|stdc\+\+|gcc_s)\.so/ { print $3 }'); do
  cp -L "$library" "$folder/lib"
  package=$(dpkg -S "*/$(basename "$library")" | awk -F: 'NR == 1 { print $1 }')
  cp -L "/usr/share/doc/$package/copyright" "$folder/licences/$package" || say "No licence text for $package."
done
# shellcheck disable=SC2016
patchelf --force-rpath --set-rpath '$ORIGIN/lib' "$folder/sluice"
newest() { objdump -p "$folder/sluice" "$folder"/lib/* | grep -oE "$1_[0-9.]+" | sort -V | tail -n 1; }
echo "This build needs $(newest GLIBC) and a libstdc++ with $(newest GLIBCXX), or later." | tee "$folder/REQUIRES" >&2
tar -C "$out" -czf "$out/sluice-$version.tar.gz" sluice
rm -rf "$folder" "$out/_CPack_Packages"

trial=$(mktemp -d)
trap 'rm -rf "$trial"' EXIT
cd "$trial"
dpkg -x "$out"/*.deb deb
tar -xzf "$out/sluice-$version.tar.gz"
for program in deb/usr/bin/sluice sluice/sluice; do "$program" demo --shares 1 | tail -n 1; done
ls "$out"
