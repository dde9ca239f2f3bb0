build: cc -o check check.c
tests: sh run.sh
golden-runs: 2
writable: [../log]
faults:
  - return: first
    model: set
    value: &values [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20,
                    21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40]
  - {return: second, model: set, value: *values}
  - {return: third, model: set, value: *values}
