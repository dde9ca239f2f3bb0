#!/bin/bash
mount -t tmpfs -o size=30m none .fire
fire run > /dev/null
whole=$(outcomes --caught)
head -c $(($(df -B1 --output=avail .fire | tail -1) - 600000)) /dev/zero > .fire/ballast
exits 2 fire run --fresh
fire report | sed -n 1p
rm .fire/ballast
fire run > /dev/null
[ "$(outcomes --caught)" = "$whole" ] && echo the same verdicts
