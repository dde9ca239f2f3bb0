# By default waiting OpenMP threads spin, so CPU time depends on machine load.
workloads:
  drop: OMP_WAIT_POLICY=passive ./fluid 2000 60
  wave: OMP_WAIT_POLICY=passive ./fluid 5000 25
  flood: OMP_WAIT_POLICY=passive ./fluid 12000 10

# A pause for each particle would take hours; this window classifies it as a hang sooner.
profiling: {window: 8s}

faults:
  - code: Fluid::step
    model: [sleep, bclean, mono, lock]
  - code: Fluid::topSpeed
    model: static
  - code: Fluid::Fluid
    model: [swap, logic]
  - code: main
    model: infinite
