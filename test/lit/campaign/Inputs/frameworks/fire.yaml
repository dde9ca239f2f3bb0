build: make
tests: ./check
files: [lib.c]
writable: [../log]
faults:
  - {return: "*", model: set, value: 0}
