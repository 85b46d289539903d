#!/usr/bin/env bash
# shellcheck disable=SC2154 source=/dev/null
cd "$(dirname "$(readlink -f "$0")")" || exit
source h-manifest.conf
source api.sh

# xargs splits at blanks and honours quotes, and runs nothing. What follows an open quote would be lost.
split_flags() { tr -d '\r' <"$CUSTOM_CONFIG_FILENAME.flags" | xargs -r printf '%s\0'; }
split_flags >/dev/null || { echo "sluice: a quote in the flight sheet's extra text is not closed" >&2 && exit 2; }
mapfile -d '' flags < <(split_flags)

# An -o would replace the flight sheet's pools, so these then go before it, each with the flags that came first.
for place in "${!flags[@]}"; do
  [[ ${flags[place]} =~ ^(-o|--url(=|$)) ]] || continue
  sheet=()
  while IFS= read -r url && IFS= read -r user && IFS= read -r pass; do
    sheet+=("--url=$url" "--user=$user" "--pass=$pass" "${flags[@]:0:place}")
  done < <(jq -r '.pools[] | .url, .user, .pass' "$CUSTOM_CONFIG_FILENAME")
  if ((${#sheet[@]} > 0)); then flags=("${sheet[@]}" "${flags[@]:place}"); fi
  break
done

sluice_run -c "$CUSTOM_CONFIG_FILENAME" -c "$CUSTOM_CONFIG_FILENAME.extra" "${flags[@]}"
