#!/usr/bin/env bash
# HiveOS's agent sources this, and reads khs and stats. It shows one total, which is the first group's.
# shellcheck disable=SC2034 source=/dev/null
source "$(dirname "${BASH_SOURCE[0]}")/api.sh"

stats=$(sluice_stats '{
  hs: [.gpus[].current_hashrate], hs_units: "hs", total_khs: ((.hashrate.total[0] // 0) / 1000),
  temp: [.gpus[].health.temperature], mtemp: [.gpus[].health.mem_temperature], fan: [.gpus[].health.fan],
  power: [.gpus[].health.power], bus_numbers: [.gpus[].bus],
  ar: [([.groups[].connection.accepted] | add), ([.groups[].connection.rejected] | add)],
  uptime, algo, ver: .version
}') || stats=null
khs=$(jq '.total_khs // 0' <<<"$stats")
