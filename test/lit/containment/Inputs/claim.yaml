build: cc -o claim claim.c
workloads:
  claim: ./claim $PORT $REUSE
faults:
  - return: harmless
    model: set
    value: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
