#compdef fire fire-rewrite
# Completion for zsh. The program itself says what fits.
local -a found
found=(${(f)"$(${~words[1]} --complete "${(@Q)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)"})
if [[ $found[1] == :files ]]; then
  compset -P 1 '-*='
  _files
else
  found=("${(@)found%$'\t'}")
  found=("${(@)found/$'\t'/:}")
  _describe word found
fi
