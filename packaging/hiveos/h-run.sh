#!/usr/bin/env bash
# shellcheck disable=SC2154 source=/dev/null
cd "$(dirname "$(readlink -f "$0")")" || exit
source h-manifest.conf
source api.sh

# xargs splits at blanks and honours quotes, and runs nothing. What follows an open quote would be lost.
split_flags() { tr -d '\r' <"$CUSTOM_CONFIG_FILENAME.flags" | xargs -r printf '%s\0'; }
split_flags >/dev/null || { echo "sluice: a quote in the flight sheet's extra text is not closed" >&2 && exit 2; }
mapfile -d '' flags < <(split_flags)

# A pool in the text would replace the flight sheet's pools, so these then go before it, each with the flags that
# came first. lolMiner's -p names a pool, and everyone else's a password.
for place in "${!flags[@]}"; do
  if [[ ${flags[place]} == -p && ${flags[place + 1]} =~ ^[^@=]+\.[^@=]+:[0-9]+$ ]]; then flags[place]=--pool; fi
  [[ ${flags[place]} =~ ^(-o|--(url|pool)(=|$)) ]] || continue
  sheet=()
  while IFS= read -r url && IFS= read -r user && IFS= read -r pass; do
    sheet+=("--url=$url" "--user=$user" "--pass=$pass" "${flags[@]:0:place}")
  done < <(jq -r '.pools[] | .url, .user, .pass' "$CUSTOM_CONFIG_FILENAME")
  if ((${#sheet[@]} > 0)); then flags=("${sheet[@]}" "${flags[@]:place}"); fi
  break
done

# Not -c, which is lolMiner's flag for the coin.
sluice_run --config "$CUSTOM_CONFIG_FILENAME" --config "$CUSTOM_CONFIG_FILENAME.extra" "${flags[@]}"
