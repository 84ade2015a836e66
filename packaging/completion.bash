# Completion for looplift. The commands and options come from its own --help.

_looplift() {
  local program=${COMP_WORDS[0]} command=${COMP_WORDS[1]} word=${COMP_WORDS[COMP_CWORD]}
  local option=${COMP_WORDS[COMP_CWORD - 1]} choices
  # Bash splits --fp=fast at the sign.
  if [[ $word == = ]]; then
    word=
  elif [[ $option == = ]]; then
    option=${COMP_WORDS[COMP_CWORD - 2]}
  fi

  if ((COMP_CWORD == 1)); then
    choices="--help --version $("$program" --help | sed -n '/^commands:/,/^$/s/^  \([a-z]*\).*/\1/p')"
  elif [[ $word == -* ]]; then
    choices=$("$program" "$command" --help 2>/dev/null | sed -n 's/^  \(-[-a-z]*=\?\).*/\1/p')
  elif [[ $command == explain ]]; then
    choices=$("$program" explain | cut -d ' ' -f 1)
  elif [[ $option == --* ]]; then
    choices=$("$program" "$command" --help 2>/dev/null |
      sed -n "s/^  $option=\([a-z]*|[a-z|]*\).*/\1/p" | tr '|' ' ')
  fi
  if [[ -z $choices && $command == build ]]; then
    choices="make gcc g++ clang clang++ gfortran mpicc mpicxx mpifort"
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
  if [[ ${COMPREPLY[0]} == *= ]]; then
    compopt -o nospace 2>/dev/null
  fi
  return 0
}

complete -o default -F _looplift looplift
