#!/usr/bin/env bash
# shellcheck disable=SC2154
cd "$(dirname "$(readlink -f "$0")")" || exit
# shellcheck source=/dev/null
source h-manifest.conf
# xargs splits at blanks and honours quotes, and runs nothing.
mapfile -d '' flags < <(xargs -r printf '%s\0' <"$CUSTOM_CONFIG_FILENAME.flags")
exec ./sluice -c "$CUSTOM_CONFIG_FILENAME" -c "$CUSTOM_CONFIG_FILENAME.extra" "${flags[@]}"
