workloads:
  day: {run: ./bank accounts-100.csv 1000, outputs: [ledger.txt]}

faults:
  # Money that appears or vanishes: the audit should find it.
  - argument: Account::deposit.amount
    model: add
    value: -100
    when: intermittent
    every: 10
  - attribute: Account::balance
    model: boundary
    when: transient
    at: 50
  # Money that goes to the wrong account still adds up.
  - argument: Bank::transfer.to
    model: bit-flip
    bit: [0, 20]
    when: transient
    at: 900
  # Nothing checks these two.
  - return: Bank::find
    model: "null"
    when: transient
    at: 8
  - return: Bank::instalment
    model: set
    value: 0
  # A cent more or less does not change the number of months.
  - argument: Bank::monthsToRepay.loan
    model: bit-flip
    bit: 0
