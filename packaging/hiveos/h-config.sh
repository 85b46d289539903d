#!/usr/bin/env bash
# HiveOS sources this at each start. The flight sheet's extra text is further flags, or members of config.json.
# shellcheck disable=SC2154

sluice_extra=${CUSTOM_USER_CONFIG:-}
sluice_members=
if [[ $sluice_extra =~ ^[[:space:]]*\" ]]; then sluice_members=$sluice_extra sluice_extra=; fi
printf '%s\n' "$sluice_extra" >"$CUSTOM_CONFIG_FILENAME.flags"
printf '{\n%s\n}\n' "$sluice_members" >"$CUSTOM_CONFIG_FILENAME.extra"

jq -n --arg urls "$CUSTOM_URL" --arg user "$CUSTOM_TEMPLATE" --arg pass "${CUSTOM_PASS:-x}" \
  --arg algo "${CUSTOM_ALGO:-}" --arg log "$CUSTOM_LOG_BASENAME.log" --argjson port "$SLUICE_API_PORT" '{
    algo: $algo,
    pools: [$urls | splits("\\s+") | select(. != "") | {url: ., user: $user, pass: $pass}],
    "log-file": $log,
    http: {enabled: true, port: $port}
  }' >"$CUSTOM_CONFIG_FILENAME"
