# shellcheck shell=bash
# Completion for sluice. The words come from its own help.
_sluice() {
  local word=${COMP_WORDS[COMP_CWORD]} command=${COMP_WORDS[1]} words
  [[ $command == -* || $COMP_CWORD == 1 ]] && command=mine
  case ${COMP_WORDS[COMP_CWORD - 1]} in
    -a | --algo) words=$("$1" --help | sed -n '/^Algorithms:/,/^$/s/^  //p') ;;
    --coin) words=$("$1" --help | sed -n '/^Coins:/,/^$/s/^  \([A-Z]*\).*/\1/p') ;;
    --as) words='t-rex rigel lolminer srbminer' ;;
    --dialect) words='ethereum-stratum eth-proxy ergo-scaled' ;;
    --on-gpu-failure) words='continue exit' ;;
    -c | --config | -l | --log-file | --opencl-loader | --temp-file | --on-event | --answers | --prices) return ;;
    *)
      if [[ $word == -* ]]; then
        words=$("$1" "$command" --help 2>/dev/null | grep -oE -- '--[a-z][a-z-]+')
      elif ((COMP_CWORD == 1)); then
        words=$("$1" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z][a-z-]*\).*/\1/p')
      fi
      ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}
complete -o default -F _sluice sluice
