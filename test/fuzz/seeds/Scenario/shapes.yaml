duration: 9s
users: 5
mix: tpcw-ordering
shape:
  - {kind: step, start: 1s, amplitude: 1e1}
  - {kind: pulse-train, duration: 1s, pause: 1s, count: 3, amplitude: -2}
  - {kind: ramp, duration: 2s, steps: 3, amplitude: 4}
  - {kind: prbs, bit: 1s, order: 3, seed: 2, amplitude: 1}
  - {kind: sine, period: 3s, amplitude: 1}
