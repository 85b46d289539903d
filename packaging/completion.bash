# shellcheck shell=bash
# Completion for sluice. The words come from its own help.
_sluice() {
  local word=${COMP_WORDS[COMP_CWORD]} command=${COMP_WORDS[1]} words
  [[ $command == -* || $COMP_CWORD == 1 ]] && command=mine
  case ${COMP_WORDS[COMP_CWORD - 1]} in
    -a | --algo) words=$("$1" --help | sed -n '/^Algorithms:/,/^$/s/^  //p') ;;
    --on-gpu-failure) words='continue exit' ;;
    -c | --config | -l | --log-file | --opencl-loader | --temp-file) return ;;
    *)
      if [[ $word == -* ]]; then
        words=$("$1" "$command" --help 2>/dev/null | grep -oE -- '--[a-z][a-z-]+')
      elif ((COMP_CWORD == 1)); then
        words=$("$1" --help | sed -n 's/^  sluice \([a-z][a-z-]*\).*/\1/p')
      fi
      ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}
complete -o default -F _sluice sluice
