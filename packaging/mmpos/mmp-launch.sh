#!/usr/bin/env bash
# mmpOS gives --coin, --pool, --user, --password and --api-port, and then the user's own flags.
# shellcheck source=/dev/null
cd "$(dirname "$(readlink -f "$0")")" || exit
source api.sh

coin=() pools=() port=45380
while (($# >= 2)); do
  case $1 in
    --coin) coin=("--coin=$2") ;;
    --pool) pools+=("--url=$2") ;;
    --user) pools+=("--user=$2") ;;
    --password) pools+=("--pass=${2:-x}") ;;
    --api-port) port=$2 ;;
    *) break ;;
  esac
  shift 2
done
# An algorithm of the user's serves for a coin that sluice does not know by name.
for flag; do
  if [[ $flag =~ ^(-a|--algo(=.*)?)$ ]]; then coin=(); fi
done

sluice_run --http-port "$port" "${coin[@]}" "${pools[@]}" "$@"
