files: [lib.c]
faults:
  - {return: "*", model: set, value: 0}
