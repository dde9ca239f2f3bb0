#!/bin/bash
fire run --slurm 3 --jobs 1 &
until [ -s .fire/slurm/2.progress ] || ! kill -0 $!; do sleep 0.02; done
scancel --signal=KILL --full "$(squeue --noheader --array --format=%i | grep '_2$')"
wait $!
exits 3 fire run --slurm 2 --jobs 1 --tests ./absent
