# shellcheck shell=bash
# How the scripts for HiveOS and mmpOS start the miner, and then reach its API.

sluice_folder=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")

# sluice_run FLAG... The user's text may move the API or give it a token, so the miner is asked for both.
sluice_run() {
  "$sluice_folder/sluice" "$@" --dry-run 2>/dev/null | (
    umask 077
    jq -r '.http | (.host // "0.0.0.0" | if . == "0.0.0.0" then "127.0.0.1" elif . == "::" then "::1" else . end),
      .port, ."access-token" // ""' >"$sluice_folder/api.address"
  )
  exec "$sluice_folder/sluice" "$@"
}

# sluice_stats FILTER: jq's filter gets the API's summary, with every GPU once as .gpus, as its main coin sees it.
# .coins has each algorithm's groups and GPUs, the main one's first. It fails if the miner does not answer.
sluice_stats() {
  local host port token route answers=
  { read -r host && read -r port && IFS= read -r token; } <"$sluice_folder/api.address" || return
  if [[ $host == *:* ]]; then host=[$host]; fi
  for route in summary backends; do
    # Through stdin, since every user may read a command's arguments.
    answers+=$(curl -sfg --noproxy '*' -m 5 -H @- "http://$host:$port/2/$route" \
      <<<"${token:+Authorization: Bearer $token}") || return
  done
  jq -cs '
    def hex: explode | reduce .[] as $digit (0; . * 16 + $digit - (if $digit > 57 then 87 else 48 end));
    def with_bus: . + {current_hashrate: (.hashrate[0] // 0), bus: (.bus_id | if . then .[0:2] | hex else null end)};
    def gpus: [.[].threads[]? | with_bus] | sort_by(.index);
    .[1] as $backends | (.[0].groups // [.[0]]) as $groups
    | def coin($algo): {algo: $algo, groups: [$groups[] | select(.algo == $algo)],
                        gpus: ([$backends[] | select(.algo == $algo)] | gpus)};
    .[0] + {gpus: ([$backends[] | select(.dual | not)] | gpus),
            coins: [reduce $groups[].algo as $algo ([]; . + ([$algo] - .)) | coin(.[])]}
    | '"$1" <<<"$answers"
}
