# The source of scenario.json. Main.cpp explains $is and $some.
$schema: http://json-schema.org/draft-07/schema#
title: FIRE load scenario
type: object
additionalProperties: false
required: [duration]
oneOf: [{required: [users]}, {required: [rate]}, {required: [visits]}, {required: [trace]}]
properties:
  duration: {$is: duration, description: The duration of the load.}
  users: {type: integer, minimum: 0, maximum: 1000000, description: "Closed-loop users, who each wait for a reply, think and send the next request."}
  rate: {$is: level, description: Requests per second.}
  visits: {$is: level, description: New users per second.}
  trace: {type: string, description: A trace to replay instead of pages.}
  speed: {$is: level, description: The replay speed as a multiple of the trace's.}
  arrivals: {enum: [even, poisson], description: The distribution of the intervals between requests or visits.}
  shape: {$some: shape, description: Shapes that are added to the base load.}
  mix: {enum: [tpcw-browsing, tpcw-shopping, tpcw-ordering], description: The pages and graph of TPC-W.}
  pages:
    description: The pages that users request.
    type: object
    maxProperties: 1000
    additionalProperties: {anyOf: [{$some: text}, {$is: page}]}
  start: {$is: links, description: The first page of a visit.}
  think: {$is: pause, description: The think time between pages. A plain duration is the mean of an exponential distribution.}
  tolerance: {$is: pause, description: The reply timeout after which a user abandons the visit.}
  headers: {$is: texts, description: Headers for every page.}
  values:
    description: "For ${name}: a list, or a range such as 1..100."
    type: object
    additionalProperties: {$some: text}

definitions:
  level: {type: number, minimum: 0, maximum: 10000000}
  texts: {type: object, additionalProperties: {$is: text}}
  links: {anyOf: [{$is: text}, {type: object, additionalProperties: {$is: share}}]}
  pause: {anyOf: [{$is: duration}, {$is: delay}]}
  delay:
    type: object
    additionalProperties: false
    oneOf: [{required: [mean]}, {required: [fixed], maxProperties: 1}]
    properties:
      fixed: {$is: duration, description: A constant duration.}
      mean: {$is: duration, description: The mean.}
      deviation: {$is: duration, description: The standard deviation of a normal distribution.}
      max: {$is: duration, description: The maximum duration.}
  page:
    type: object
    additionalProperties: false
    properties:
      request: {$some: text, description: "A method and a path, or a Redis command.", examples: [GET /]}
      headers: {$is: texts, description: Headers for this page.}
      body: {$is: text, description: The request's body.}
      extract: {$is: texts, description: "Variables, each with a regular expression that has one group."}
      think: {$is: pause, description: The think time after this page.}
      next: {$is: links, description: "A page, or pages with weights. exit ends the visit."}

  shape:
    anyOf: [{$is: step}, {$is: pulse}, {$is: pulse-train}, {$is: ramp}, {$is: prbs}, {$is: sine}, {$is: csv}]
  step:
    type: object
    additionalProperties: false
    required: [kind, amplitude]
    properties:
      kind: {const: step, description: A permanent change in load.}
      start: &start {$is: duration, description: The start time of the shape.}
      amplitude: &amplitude {type: number, description: "The added load, in the load's unit."}
  pulse:
    type: object
    additionalProperties: false
    required: [kind, amplitude, duration]
    properties: &pulse
      kind: {const: pulse, description: A temporary change in load.}
      pause: {$is: duration, description: The time between pulses.}
      count: {$is: count, description: The number of pulses.}
      <<: &lasting
        start: *start
        amplitude: *amplitude
        duration: {$is: duration, description: The duration of the shape.}
  pulse-train:
    type: object
    additionalProperties: false
    required: [kind, amplitude, duration, pause]
    properties:
      kind: {const: pulse-train, description: Repeated pulses.}
      <<: *pulse
  ramp:
    type: object
    additionalProperties: false
    required: [kind, amplitude]
    properties:
      kind: {const: ramp, description: A linear change to a permanent level.}
      steps: {$is: count, description: The number of discrete steps.}
      <<: *lasting
  prbs:
    type: object
    additionalProperties: false
    required: [kind, amplitude, bit]
    properties:
      kind: {const: prbs, description: A pseudo-random binary sequence.}
      bit: {$is: duration, description: The duration of each bit.}
      order: {type: integer, minimum: 2, maximum: 16, description: The sequence has 2^order - 1 bits.}
      seed: {$is: count, description: The initial state of the sequence.}
      <<: *lasting
  sine:
    type: object
    additionalProperties: false
    required: [kind, amplitude, period]
    properties:
      kind: {const: sine, description: A sine wave around the base load.}
      period: {$is: duration, description: The duration of one cycle.}
      <<: *lasting
  csv:
    type: object
    additionalProperties: false
    required: [kind, file]
    properties:
      kind: {const: csv, description: A load level read from rows of a time and a level.}
      start: *start
      file: {type: string, description: The CSV file.}
      between: {enum: [hold, line], description: The interpolation between rows.}
