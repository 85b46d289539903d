#!/usr/bin/env bash
# mmpOS reads what this prints. "air" is the shares that were accepted, invalid and rejected.
# shellcheck source=/dev/null
source "$(dirname "$(readlink -f "$0")")/api.sh"

sluice_stats '{
  busid: [.gpus[].bus], hash: [.gpus[].current_hashrate], units: "hs",
  air: [([.gpus[].accepted] | add), ([.gpus[].wrong] | add), ([.gpus[].rejected] | add)],
  shares: {accepted: [.gpus[].accepted], rejected: [.gpus[].rejected], invalid: [.gpus[].wrong]},
  miner_name: "sluice", miner_version: .version
}'
