build: cc -O1 -o hostile hostile.c -pthread && mkdir -p data && touch data/kept
workloads:
  run: ./hostile
faults:
  - return: choice
    model: set
    value: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]
