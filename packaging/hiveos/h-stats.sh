#!/usr/bin/env bash
# HiveOS's agent sources this, and reads khs and stats. A second algorithm's members have a 2 appended.
# shellcheck disable=SC2016,SC2034 source=/dev/null
source "$(dirname "${BASH_SOURCE[0]}")/api.sh"

stats=$(sluice_stats '.gpus as $all | {
  temp: [.gpus[].health.temperature], mtemp: [.gpus[].health.mem_temperature], fan: [.gpus[].health.fan],
  power: [.gpus[].health.power], uptime, ver: .version
} + ([.coins | to_entries[] | (if .key == 0 then "" else "\(.key + 1)" end) as $suffix | .value | {
  algo, hs: [$all[].index as $index | [.gpus[] | select(.index == $index).current_hashrate] | add // 0],
  hs_units: "hs", total_khs: (([.groups[].hashrate.total[0]] | add // 0) / 1000), bus_numbers: [$all[].bus],
  ar: [([.groups[].connection.accepted] | add), ([.groups[].connection.rejected] | add)]
} | with_entries(.key += $suffix)] | add)') || stats=null
khs=$(jq '.total_khs // 0' <<<"$stats")
