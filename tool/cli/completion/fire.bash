# shellcheck shell=bash
# Completion for bash. The program itself says what fits.
_fire() {
  local words found line=${COMP_LINE:0:COMP_POINT}
  # COMP_WORDS is cut at each = and :, so cut the line again.
  # shellcheck disable=SC2162 # A backslash keeps a space in its word.
  read -a words <<<"$line"
  [[ $line != *[^\\][[:space:]] ]] || words+=("")
  mapfile -t found < <("${1/#\~/$HOME}" --complete "${words[@]:1}" 2>/dev/null)
  COMPREPLY=()
  if [[ ${found[0]-} == :files ]]; then
    compopt -o default
  else
    found=("${found[@]%%$'\t'*}")
    # Bash replaces only what follows the =.
    COMPREPLY=("${found[@]#*=}")
  fi
}
complete -F _fire fire fire-rewrite
