# shellcheck shell=bash
# What the other scripts share: the packages they need, and how to install and build.
# Everything here writes to stderr, so that stdout stays the miner's.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Toolchains and libraries that outlive a clean build.
# shellcheck disable=SC2034
build_cache=${SLUICE_BUILD_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/sluice-build}

say() { printf '%s\n' "$*" >&2; }

has() { command -v "$1" >/dev/null; }

in_termux() { [[ -n ${TERMUX_VERSION:-} || ${PREFIX:-} == */com.termux/* ]]; }

# Termux has no PoCL, and needs no loader: sluice finds the phone's own driver.
termux_packages_for() {
  case $1 in
    build)
      echo clang make cmake pkg-config opencl-headers libuv rapidjson cli11 fmt libspdlog openssl libcurl libmicrohttpd
      ;;
    test) echo googletest python ;;
  esac
}

# The Debian and Ubuntu packages for a purpose. NAME=COMMAND is not needed where COMMAND already exists.
packages_for() {
  if in_termux; then termux_packages_for "$1" && return; fi
  case $1 in
    build)
      echo g++=c++ make=make cmake=cmake pkg-config=pkg-config opencl-headers libuv1-dev rapidjson-dev \
        libcli11-dev libfmt-dev libspdlog-dev libssl-dev libmicrohttpd-dev libwslay-dev
      # Any flavour of libcurl will do, and to install another would remove it.
      pkg-config --exists libcurl 2>/dev/null || echo libcurl4-openssl-dev
      # A GPU's driver may have brought its own loader.
      [[ $(PATH=$PATH:/sbin ldconfig -p 2>/dev/null) == *libOpenCL.so.1* ]] || echo ocl-icd-libopencl1
      ;;
    cpu-device) echo pocl-opencl-icd ;;
    test)
      echo libgtest-dev python3=python3 pocl-opencl-icd oclgrind monero=monerod "$(clang_tool clang)" \
        mesa-opencl-icd rocm-device-libs stunnel4 microsocks openssl=openssl curl=curl jq=jq \
        python3-websockets litecoind=litecoind
      ;;
    # Large, and Prometheus starts a service. Without them, their tests are skipped.
    judges) echo prometheus=promtool chromium=chromium xvfb xdotool dbus-daemon python3-dbus python3-gi ;;
    image) echo buildah=buildah mmdebstrap=mmdebstrap ;;
    monitoring) echo prometheus=promtool ;;
    package) echo dpkg-dev file=file ;;
    static) echo dpkg-dev perl=perl jq=jq ;;
    tarball) echo patchelf=patchelf ;;
    windows) echo g++-mingw-w64-x86-64-posix lld-16 llvm-16 wine wine64 zip=zip ;;
    libc++) echo clang-16 libc++-16-dev libc++abi-16-dev ;;
    cross) echo g++-aarch64-linux-gnu g++-arm-linux-gnueabihf qemu-user python3=python3 ;;
    sanitize)
      clang_tool llvm # Its symbolizer names the lines in a report.
      if [[ $(clang_tool clang) == clang-16 ]]; then echo libclang-rt-16-dev; else echo libclang-rt-dev; fi
      ;;
    kernels) echo clang-19 lld-16 libgtest-dev python3=python3 ;;
    lint) echo clang-format-16 clang-tidy-16 shellcheck=shellcheck flake8=flake8 mypy=mypy ;;
  esac
}

# Version 16 of a Clang tool where the system offers it, and else the system's own.
clang_tool() {
  if has clang-16 || apt_offers clang-16; then echo "$1-16"; else echo "$1"; fi
}

apt_offers() { [[ $(LC_ALL=C apt-cache policy "$1" 2>/dev/null) =~ Candidate:\ [0-9] ]]; }

# Prints those packages for the given purposes that are not installed, one a line.
missing_for() {
  local purpose entry
  for purpose in "$@"; do
    for entry in $(packages_for "$purpose"); do
      if [[ $entry == *=* ]] && has "${entry#*=}"; then continue; fi
      [[ $(dpkg-query -W -f '${Status}' "${entry%=*}" 2>/dev/null) == *"ok installed"* ]] || echo "${entry%=*}"
    done
  done | sort -u
}

# install_for WHY PURPOSE...
install_for() {
  local why=$1 missing apt=(env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=120)
  shift
  if ! has apt-get; then
    say "This system has no apt. If a step fails, install its versions of: $(missing_for "$@" | xargs)"
    return
  fi
  mapfile -t missing < <(missing_for "$@")
  ((${#missing[@]} > 0)) || return 0

  if in_termux; then
    say "Packages are needed $why. Installing: ${missing[*]}"
    pkg install -y "${missing[@]}" >&2
    return
  fi
  if ((EUID != 0)); then
    if ! has sudo; then
      say "Packages are needed $why, and there is no sudo. As root, run: apt-get install ${missing[*]}"
      return 1
    fi
    apt=(sudo "${apt[@]}")
  fi
  say "Packages are needed $why. Updating the package lists."
  # One unreachable source need not stop the packages that come from the others.
  "${apt[@]}" update -qq >&2 || say "Some package lists could not be updated; going on with the others."
  # Fresh lists may offer another version of Clang.
  mapfile -t missing < <(missing_for "$@")
  say "Installing: ${missing[*]}"
  "${apt[@]}" install -y -q --no-install-recommends "${missing[@]}" >&2
}

# conda_environment FOLDER PACKAGE...: makes it from conda-forge, unless it is there.
conda_environment() {
  [[ ! -e $1/complete ]] || return 0
  has micromamba || { say "This needs micromamba, to fetch from conda-forge: ${*:2}" && return 1; }
  rm -rf "$1"
  micromamba create -y -q --override-channels -c conda-forge -p "$@" >&2
  touch "$1/complete"
}

# From here on, OpenCL is PoCL as the tests have it.
use_pocl() {
  set -a
  # shellcheck source=/dev/null
  source "$root/tests/pocl.env"
  set +a
}

# Makes the folder $trial, which lasts until the script ends.
make_trial_folder() {
  trial=$(mktemp -d)
  trap 'rm -rf "$trial"' EXIT
}

# run_demo COMMAND...: the cheapest proof that a build mines, away from any config.json.
run_demo() { (cd / && use_pocl && "$@" demo -a sha256d --shares 2 </dev/null >&2); }

# One compiler for each core, as long as each has a GiB of memory.
build_jobs() {
  local gib limit jobs
  gib=$(awk '/^MemAvailable:/ { print int($2 / 1048576) }' /proc/meminfo)
  # In a container, /proc/meminfo describes the host.
  limit=$(cat /sys/fs/cgroup/memory.max 2>/dev/null || true)
  if [[ $limit =~ ^[0-9]+$ ]] && ((limit >> 30 < gib)); then gib=$((limit >> 30)); fi
  jobs=$(nproc)
  if ((gib < jobs)); then jobs=$gib; fi
  echo "${CMAKE_BUILD_PARALLEL_LEVEL:-$((jobs > 0 ? jobs : 1))}"
}

# configure PRESET. SLUICE_WERROR=ON in the environment turns warnings into errors.
configure() {
  local launcher=
  if has ccache; then launcher=ccache; fi
  cmake -S "$root" --preset "$1" --log-level=WARNING "-DSLUICE_WERROR=${SLUICE_WERROR:-OFF}" \
    "-DCMAKE_CXX_COMPILER_LAUNCHER=$launcher" >&2
}

# build PRESET
build() {
  configure "$1"
  (cd "$root" && cmake --build --preset "$1" --parallel "$(build_jobs)") >&2
}
