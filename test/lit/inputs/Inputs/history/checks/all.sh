#!/bin/sh
"$1" || exit 1
for script in checks/mode*.sh; do
  if [ -x "$script" ]; then "$script" "$1" || exit 1; fi
done
