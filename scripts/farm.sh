#!/usr/bin/env bash
# Tests the files of packaging/farm with the real program: the image with Buildah, the DaemonSet at a Kubernetes API
# server, and the alerts and the dashboard at a Prometheus. Every server listens on 127.0.0.1.
# It needs Debian 12, root, micromamba and npm.
# Usage: scripts/farm.sh [image] [kubernetes] [monitoring]   By default all three.
# With SLUICE_BUILD set to a build folder with the tests, it uses the sluice there and builds nothing.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/common.sh"

# A minimal Debian from this machine's apt mirror takes the place of a registry's base image.
make_base_system() {
  [[ ! -e $build_cache/debian-base.tar ]] || return 0
  local mirror
  # shellcheck disable=SC2016
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' 'Codename: bookworm' | sed -n 1p)
  mkdir -p "$build_cache"
  mmdebstrap --mode=root --variant=apt --aptopt "$(apt-config dump --no-empty Acquire | grep -E 'Check-|Proxy')" \
    bookworm "$build_cache/debian-base.part.tar" "deb $mirror bookworm main" >&2
  mv "$build_cache/debian-base.part.tar" "$build_cache/debian-base.tar"
}

(($# > 0)) || set -- image kubernetes monitoring
classes=()
for part in "$@"; do
  case $part in
    image)
      install_for "to build the image" image
      make_base_system
      if [[ -z ${SLUICE_BUILD:-} ]]; then "$root/scripts/tarball.sh"; fi
      ;;
    kubernetes)
      conda_environment "$build_cache/kubernetes" kubernetes-server=1.34 kubernetes-client=1.34 etcd=3.4
      conda_environment "$build_cache/prometheus" prometheus=2.34 # Debian's cannot discover pods.
      ;;
    monitoring)
      install_for "to test the alerts and the dashboard" monitoring
      npm install --prefix "$build_cache/grafana" --ignore-scripts --no-audit --no-fund \
        @grafana/schema@13.2.3 typescript@5 >&2
      ;;
    *) say "Usage: scripts/farm.sh [image] [kubernetes] [monitoring]" && exit 2 ;;
  esac
  classes+=("long_farm.${part^}")
done

if [[ -z ${SLUICE_BUILD:-} ]]; then
  install_for "to build and test sluice" build test
  build test
  export FARM_PACKAGES=$root/build/packages
fi
build_folder=$(realpath "${SLUICE_BUILD:-$root/build-test}")
cd "$root/tests/e2e"
FARM_TOOLS=$build_cache SLUICE_BUILD=$build_folder python3 -m unittest -v "${classes[@]}"
