workloads:
  main: {run: ./main, outputs: [result.txt, counter.txt]}
faults:
  - {call: fopen, in: write_result, errno: EACCES}
