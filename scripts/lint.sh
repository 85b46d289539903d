#!/usr/bin/env bash
# Checks formatting, then runs shellcheck, flake8, mypy and clang-tidy: on the files given, or on all.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/common.sh"

install_for "to lint sluice" build test lint
if (($# > 0)); then
  files=$(realpath -e --relative-to="$root" "$@")
  cd "$root"
else
  cd "$root"
  files=$(find src tests scripts packaging .ci -type f | sort)
fi

status=0
# check PATTERN COMMAND...: runs the command on those files whose path matches.
check() {
  local pattern=$1
  shift
  { grep -E "$pattern" <<<"$files" || true; } | xargs -r -d '\n' "$@" || status=1
}

check '\.(cpp|h|cl)$' clang-format-16 --dry-run --Werror
check '\.(ba)?sh$|^\.ci/run$' shellcheck -x
check '\.py$' flake8
check '^scripts/.*\.py$' mypy --strict

# The libraries' translation units that hold one of the files, each after the options for it.
units() {
  local unit config
  jq -r '.[].file' build-test/compile_commands.json | sort -u | while read -r unit; do
    grep -qFf <(grep '\.cpp$' <<<"$files") "$unit" - <<<"$unit" || continue
    if [[ ${unit#"$root"} == */tests/* ]]; then config=tests/.clang-tidy; else config=.clang-tidy; fi
    printf '%s\n' "--config-file=$config" "$unit"
  done
}

if grep -q '\.cpp$' <<<"$files"; then
  configure test
  cmake --build build-test --target kernel_files >&2
  # The commands are GCC's, with options that Clang does not know.
  units | xargs -r -d '\n' -n 2 -P "$(build_jobs)" clang-tidy-16 -p build-test --quiet \
    --extra-arg=-Wno-unknown-warning-option || status=1
fi
exit "$status"
