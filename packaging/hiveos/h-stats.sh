#!/usr/bin/env bash
# HiveOS's agent sources this, and reads khs and stats.
# shellcheck disable=SC2034
# shellcheck source=/dev/null
[[ -n ${SLUICE_API_PORT:-} ]] || source "$(dirname "${BASH_SOURCE[0]}")/h-manifest.conf"

stats=$(curl -sf --fail-early --noproxy '*' -m 5 "http://127.0.0.1:$SLUICE_API_PORT/2/{summary,backends}" | jq -cs '
  def hex: explode | reduce .[] as $digit (0; . * 16 + $digit - (if $digit > 57 then 87 else 48 end));
  .[0] as $summary | (.[1][0].threads // []) as $gpus | {
    hs: [$gpus[] | .hashrate[0] // 0], hs_units: "hs",
    temp: [$gpus[] | .health.temperature], fan: [$gpus[] | .health.fan],
    bus_numbers: [$gpus[] | .bus_id | if . then .[0:2] | hex else null end],
    uptime: $summary.uptime, ar: [$summary.connection.accepted, $summary.connection.rejected],
    algo: $summary.algo, ver: $summary.version
  }')
khs=$(jq '(.hs | add // 0) / 1000' <<<"$stats")
