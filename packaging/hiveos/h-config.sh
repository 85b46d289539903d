#!/usr/bin/env bash
# HiveOS sources this at each start. The flight sheet's extra text is further flags, or a config file, whose
# outer braces may be left out.
# shellcheck disable=SC2154

jq -n --arg urls "$CUSTOM_URL" --arg user "$CUSTOM_TEMPLATE" --arg pass "${CUSTOM_PASS:-x}" \
  --arg algo "${CUSTOM_ALGO:-}" --arg log "$CUSTOM_LOG_BASENAME.log" --argjson port "$SLUICE_API_PORT" '{
    algo: (if $algo == "" then null else $algo end),
    pools: [$urls | splits("\\s+") | select(. != "") | {url: ., user: $user, pass: $pass}],
    "log-file": $log,
    http: {enabled: true, port: $port}
  }' >"$CUSTOM_CONFIG_FILENAME"

sluice_flags=${CUSTOM_USER_CONFIG:-}
sluice_json={}
if [[ $sluice_flags =~ ^[[:space:]]*\{ ]]; then sluice_json=$sluice_flags sluice_flags=; fi
if [[ $sluice_flags =~ ^[[:space:]]*\" ]]; then sluice_json=$'{\n'$sluice_flags$'\n}' sluice_flags=; fi
# A later file's list would replace the flight sheet's pools. As text, since jq would refuse its comments.
if [[ $sluice_json =~ \"pools\"[[:space:]]*:[[:space:]]*\[ ]]; then
  sluice_list=${BASH_REMATCH[0]}
  sluice_pools=$(jq -j '.pools[] | tojson + ","' "$CUSTOM_CONFIG_FILENAME")
  sluice_json=${sluice_json%%"$sluice_list"*}$sluice_list$sluice_pools${sluice_json#*"$sluice_list"}
fi
printf '%s\n' "$sluice_flags" >"$CUSTOM_CONFIG_FILENAME.flags"
printf '%s\n' "$sluice_json" >"$CUSTOM_CONFIG_FILENAME.extra"
