#!/usr/bin/env bash
# mmpOS reads what this prints. "air" is the shares that were accepted, invalid and rejected.
# shellcheck source=/dev/null
source "$(dirname "$(readlink -f "$0")")/api.sh"

sluice_stats '{
  busid: [.cards[].bus], hash: [.cards[].rate], units: "hs",
  air: [([.cards[].accepted] | add), ([.cards[].wrong] | add), ([.cards[].rejected] | add)],
  shares: {accepted: [.cards[].accepted], rejected: [.cards[].rejected], invalid: [.cards[].wrong]},
  miner_name: "sluice", miner_version: .version
}'
