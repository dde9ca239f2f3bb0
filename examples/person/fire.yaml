workloads:
  birthdays: ./person

faults:
  # The second birthday returns 30, not 22. The object keeps its true age.
  - return: Person::BirthdayComes
    model: bit-flip
    bit: 3
    when: transient
    at: 2
  # There is no fourth birthday, so this one is not reached.
  - return: Person::BirthdayComes
    model: set
    value: 0
    when: transient
    at: 4
  - attribute: Person::age
    model: add
    value: 1
    when: intermittent
    every: 2
