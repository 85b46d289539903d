# shellcheck shell=bash
# What the packages for Windows and for any Linux share: the libraries, cut to what sluice uses and built once
# from Debian's sources, and a program that has them all inside.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# A release of Debian keeps these versions for as long as it lives, and adds its security fixes. For OpenSSL, that
# raises the last number.
pinned_sources=(openssl=3.5. curl=7.88.1- libuv1=1.44.2- libmicrohttpd=0.9.75- wslay=1.1.1 fmtlib=9.1.0+)
pinned_headers=(libcli11-dev=2.1.2+ rapidjson-dev=1.1.0+ libspdlog-dev=1.10.0+ opencl-c-headers=3.0~2023.02.06-)

prefix=
# shellcheck disable=SC2034
version=$(sed -n 's/^project(sluice VERSION \([0-9.]*\).*/\1/p' "$root/CMakeLists.txt")

# use_toolchain SYSTEM TRIPLET C_COMPILER CXX_COMPILER, where SYSTEM is Linux or Windows. Libraries go to $prefix.
use_toolchain() {
  system=$1 triplet=$2
  prefix=${prefix:-$build_cache/$triplet}
  export CC=$3 CXX=$4 PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig
  if [[ $system == Windows ]]; then export AR=$triplet-ar RANLIB=$triplet-ranlib RC=$triplet-windres; fi
  cmake_cross=(--log-level=WARNING --no-warn-unused-cli "-DCMAKE_SYSTEM_NAME=$system" -DCMAKE_SYSTEM_PROCESSOR=x86_64
    "-DCMAKE_PREFIX_PATH=$prefix" "-DCMAKE_INSTALL_PREFIX=$prefix" -DCMAKE_INSTALL_LIBDIR=lib
    "-DCMAKE_IGNORE_PREFIX_PATH=/;/usr;/usr/local" -DOPENSSL_USE_STATIC_LIBS=ON "-DOPENSSL_ROOT_DIR=$prefix")
}

# check_pin NAME=START VERSION
check_pin() {
  [[ ${2#*:} == "${1#*=}"* ]] || { say "${1%=*} is pinned to ${1#*=}*, but this system offers $2." && return 1; }
}

# Unpacks the source of NAME=START into the working folder, as source/, and its version and licence as notice.
fetch_source() {
  local release=bookworm
  if [[ $1 == openssl=* ]]; then release=trixie; fi # Its makers no longer mend bookworm's 3.0.
  local state=$build_cache/apt-$release
  local apt=(apt-get -qq -o "Dir::Etc::SourceList=$state/sources.list" -o Dir::Etc::SourceParts=/dev/null
    -o "Dir::State::Lists=$state/lists" -o "Dir::Cache=$state/cache")
  if [[ -z $(find "$state/updated" -mmin -60 2>/dev/null) ]]; then
    mkdir -p "$state/lists/partial" "$state/cache/archives/partial"
    # shellcheck disable=SC2016
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Origin: Debian' |
      sed "s/ bookworm/ $release/" | sort -u >"$state/sources.list"
    "${apt[@]}" update
    touch "$state/updated"
  fi
  if [[ $1 == wslay=* ]]; then # Its makers' archive, as it is.
    "${apt[@]}" source --download-only --tar-only wslay
    mkdir source
    tar -xf "wslay_${1#*=}.orig.tar.gz" -C source --strip-components 1
    { echo "${1#*=}" && cat source/COPYING; } >notice
    return
  fi
  # A mirror may have a security update only in the release itself. An older version from there will not do.
  local newest
  newest=$("${apt[@]}" source --print-uris "${1%=*}" | awk '$2 ~ /\.dsc$/ { print $2 }')
  "${apt[@]}" source --download-only "${1%=*}" || "${apt[@]}" source --download-only "${1%=*}/$release"
  dpkg-source -x "$newest" source
  { dpkg-parsechangelog -l source/debian/changelog -S Version && cat source/debian/copyright; } >notice
  check_pin "$1" "$(head -n 1 notice)"
}

# It reads no configuration and loads no module. Its own folder is one that only an administrator can write.
make_openssl() {
  local target=linux-x86_64 folder=/etc/ssl
  if [[ $system == Windows ]]; then target=mingw64 folder="C:/Program Files/Common Files/SSL"; fi
  ./Configure "$target" "--prefix=$prefix" --libdir=lib "--openssldir=$folder" \
    no-{apps,docs,tests,makedepend,shared,module,dso,engine,autoload-config,legacy,winstore} \
    no-{comp,dtls,http,quic,srtp,sctp,ssl-trace,thread-pool,ml-dsa,slh-dsa} \
    no-{aria,bf,blake2,camellia,cast,cmac,cmp,cms,ct,des,dsa,ec2m,gost,idea,md4,mdc2,nextprotoneg,ocb,psk} \
    no-{rc2,rc4,rmd160,scrypt,seed,siphash,siv,sm2,sm3,sm4,srp,ts,whirlpool}
  make -j "$(build_jobs)" build_libs
  make install_dev
}

make_curl() {
  cmake -B out "${cmake_cross[@]}" -DBUILD_{SHARED_LIBS,CURL_EXE,TESTING}=OFF -DHTTP_ONLY=ON -DCURL_USE_OPENSSL=ON \
    -DCURL_{ZLIB,USE_LIBSSH2,USE_LIBPSL}=OFF -DUSE_LIBIDN2=OFF -DENABLE_{MANUAL,UNIX_SOCKETS}=OFF \
    -DCURL_DISABLE_{ALTSVC,COOKIES,DOH,HSTS,NETRC,NTLM}=ON -DCURL_CA_{BUNDLE,PATH}=none -DPICKY_COMPILER=OFF
  cmake --build out --parallel "$(build_jobs)" --target install
  sed -Ei 's/ -l(gcc_s|mingw32)\b//g' "$prefix/lib/pkgconfig/libcurl.pc" # The compiler adds what it needs of these.
}

# It has no switch to leave the shared library out, so the static one is installed by hand.
make_libuv1() {
  cmake -B out "${cmake_cross[@]}" -DBUILD_TESTING=OFF
  cmake --build out --parallel "$(build_jobs)" --target uv_a
  cp -r include "$prefix"
  cp out/libuv_a.a "$prefix/lib"
  cp out/libuv-static.pc "$prefix/lib/pkgconfig/libuv.pc"
}

make_libmicrohttpd() {
  ./configure "--host=$triplet" "--prefix=$prefix" --disable-{shared,dependency-tracking,https,doc,examples,curl} \
    --disable-{bauth,dauth,postprocessor,httpupgrade,messages}
  make -j "$(build_jobs)" install
}

make_wslay() {
  cmake -B out "${cmake_cross[@]}"
  cmake --build out --target wslay
  cp -r {.,out}/lib/includes/wslay "$prefix/include"
  cp out/lib/libwslay.a "$prefix/lib"
}

make_fmtlib() {
  cmake -B out "${cmake_cross[@]}" -DCMAKE_CXX_FLAGS=-O1 -DFMT_{TEST,DOC}=OFF
  cmake --build out --target install
}

# build_library NAME=START. Its licence and its source package are kept last, and so tell that it is complete.
build_library() {
  local name=${1%=*}
  local work=$prefix/work/$name
  if [[ -e $prefix/sources/$name.tar ]] && check_pin "$1" "$(head -n 1 "$prefix/licences/$name")" 2>/dev/null; then
    return
  fi
  say "Building $name for $system. Its log is $work/log"
  rm -rf "$work"
  mkdir -p "$work" "$prefix"/{licences,sources,lib/pkgconfig}
  (
    cd "$work"
    exec >log 2>&1
    fetch_source "$1"
    cd source
    CFLAGS="-O1 -ffunction-sections -fdata-sections" "make_$name"
    cp ../notice "$prefix/licences/$name"
    cd ..
    tar -cf "$prefix/sources/$name.tar" "$name"_*
  )
  rm -rf "$work"
}

build_libraries() {
  local pin
  for pin in "${pinned_sources[@]}"; do build_library "$pin"; done
  # To search all of /usr/include would hide the toolchain's own headers.
  ln -sf /usr/include/{rapidjson,CLI,CL,spdlog} "$prefix/include"
  for pin in "${pinned_headers[@]}"; do
    check_pin "$pin" "$(dpkg-query -W -f '${Version}' "${pin%=*}")"
    cp "/usr/share/doc/${pin%=*}/copyright" "$prefix/licences/${pin%=*}"
  done
}

# build_static FOLDER CMAKE_OPTION...
build_static() {
  local folder=$1 launcher=
  shift
  if has ccache; then launcher=ccache; fi
  cmake -S "$root" -B "$folder" "${cmake_cross[@]}" -DPKG_CONFIG_ARGN=--static \
    "-DSLUICE_WERROR=${SLUICE_WERROR:-OFF}" "-DCMAKE_CXX_COMPILER_LAUNCHER=$launcher" \
    -DCMAKE_CXX_FLAGS=-DCURL_STATICLIB "$@" >&2
  cmake --build "$folder" --parallel "$(build_jobs)" >&2
}

# add_documents FOLDER
add_documents() {
  cp -r "$root"/{README.md,CHANGELOG.md,LICENSE,config.json,docs} "$prefix/licences" "$1"
  cp /usr/share/common-licenses/{Apache-2.0,LGPL-2.1} "$1/licences" # Debian's notices only refer to these.
}

# The LGPL asks that the library's source is offered wherever a program that holds it is.
add_lgpl_source() {
  cp "$prefix/sources/libmicrohttpd.tar" "$root/build/packages/sluice-$version-${system,}-libmicrohttpd-source.tar"
}
