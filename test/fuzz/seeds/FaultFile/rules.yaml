calls:
  allocate: {returns: null, errno: [ENOMEM], count: 2}
releases: [drop*]
faults:
  - &flip {return: A::f, model: [bit-flip, stuck-at], bit: each, at: 2, count: 3}
  - {<<: *flip, thread: 1, object: 2, caller: main}
  - {argument: f.x, model: set, value: [-1, 0xff, 1e3, null], probability: 0.5, burst: 2, seed: 1}
  - {attribute: "*", model: delay, duration: 1ms, store: true, from: 1s, until: 2s}
  - {call: [allocate, files], model: [fail, short], errno: each, length: half, every: 2, in: g}
  - {code: A::*, model: classic, noise: true, file: "*.c", when: permanent}
  - {patch: fire.yaml, reverse: true}
  - {return: f, model: own, header: fire.yaml}
  - combine: [{call: malloc}, {code: f}]
    profile: true
