faults:
  - return: Till::discount
    model: set
    value: 42
