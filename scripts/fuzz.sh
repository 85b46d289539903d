#!/usr/bin/env bash
# Runs libFuzzer on the given dialects and config readers, or on all, for FUZZ_SECONDS (600) each, FUZZ_JOBS at
# a time. Logs, corpora and findings are left in build-fuzz/runs. Turn each finding into a test.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/common.sh"

cd "$root"
declare -A config_seeds=(
  [sluice]=config.json [xmrig6]=tests/configs/xmrig6.json [xmrig-amd]=tests/configs/xmrig-amd.json
  [webchain-miner]=tests/configs/webchain-miner.json [cgminer]=tests/configs/cgminer.conf
  [xmr-stak]=$(echo tests/configs/xmr-stak/*.txt))

fuzz() {
  local folder=build-fuzz/runs/$1 program=dialect seeds
  mkdir -p "$folder/corpus"
  if [[ -v config_seeds[$1] ]]; then
    program=config
    read -ra seeds <<<"${config_seeds[$1]}"
    awk 'FNR == 1 && NR > 1 { printf "\f" } 1' "${seeds[@]}" >"$folder/corpus/seed"
  else # One seed for each connection of the transcript: what the pool sends in it.
    awk -v seed="$folder/corpus/seed" '/^@/ { ++n } /^</ { print substr($0, 3) > (seed n) }' \
      "tests/net/transcripts/$1.txt"
  fi
  SLUICE_FUZZ_TARGET=$1 "build-fuzz/tests/fuzz_$program" "$folder/corpus" -dict=build-fuzz/words.dict \
    -max_total_time="${FUZZ_SECONDS:-600}" -timeout=20 -artifact_prefix="$folder/" &>"$folder/log" || true
  say "$1: $(tail -n 1 "$folder/log")"
}

if (($# == 0)); then
  mapfile -t dialects < <(basename -s .txt tests/net/transcripts/*)
  set -- "${dialects[@]}" "${!config_seeds[@]}"
fi
install_for "to fuzz sluice" build test sanitize
CXX=$(clang_tool clang++) build fuzz
grep -rhoE '"[a-zA-Z][a-zA-Z0-9_./+:-]+"' src/config src/net/protocols | sort -u >build-fuzz/words.dict

for target in "$@"; do
  while (($(jobs -rp | wc -l) >= ${FUZZ_JOBS:-$(nproc)})); do wait -n; done
  fuzz "$target" &
done
wait
for target in "$@"; do grep -q '^Done ' "build-fuzz/runs/$target/log"; done
