# Defects that leave the output correct, so that only a profile can detect them.
workloads:
  merge-small: ./sorter merge 60000 8
  merge-large: ./sorter merge 200000 3
  quick: ./sorter quick 100000 5

faults:
  - code: Sorter::*
    model: [bclean, mono, nobreak]
  - code: [Sorter::Sorter, Sorter::sort]
    model: sleep
