#!/usr/bin/env bash
# mmpOS gives --coin, --pool, --user, --password and --api-port, and then the user's own flags.
# shellcheck source=/dev/null
cd "$(dirname "$(readlink -f "$0")")" || exit
source api.sh

coin=() pools=() port=45380
while [[ $1 =~ ^--(coin|pool|user|password|api-port)$ ]]; do
  flag=$1 value=
  shift
  # An empty value may arrive as no word at all.
  if (($# > 0)) && [[ ! $1 =~ ^--[a-z] ]]; then value=$1 && shift; fi
  case $flag in
    --coin) coin=(${value:+"--coin=$value"}) ;;
    --pool) pools+=("--url=$value") ;;
    --user) pools+=("--user=$value") ;;
    --password) pools+=("--pass=${value:-x}") ;;
    --api-port) if [[ $value =~ [1-9] ]]; then port=$value; fi ;;
  esac
done
# An algorithm of the user's serves for a coin that sluice does not know by name.
for flag; do
  if [[ $flag =~ ^(-a|--algo(=.*)?)$ ]]; then coin=(); fi
done

sluice_run --http-port "$port" "${coin[@]}" "${pools[@]}" "$@"
