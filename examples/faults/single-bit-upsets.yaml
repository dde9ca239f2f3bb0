# One bit of one member flips in memory, and stays flipped. That is one
# experiment for each bit of each member, so give `fire run` a --sample.
faults:
  - attribute: "*"
    model: bit-flip
    store: true
    when: transient
