# The source of fault-file.json. Main.cpp explains $is, $some and $catalogue.
$schema: http://json-schema.org/draft-07/schema#
title: FIRE fault file
type: [object, "null"]
additionalProperties: false
properties:
  build: {$is: text, description: The command that builds the project. Omit it for CMake.}
  cmake-args: {$some: text, description: Arguments for CMake.}
  files: {$some: text, description: Globs of the files to instrument.}
  exclude: {$some: text, description: Globs of files not to instrument.}
  tests: {$some: text, description: Commands that fail when they detect a fault. By default the project's tests.}
  workloads:
    description: Commands and servers that are compared with their golden runs.
    type: [object, "null"]
    additionalProperties: {anyOf: [{$is: text}, {$is: workload}, {$is: server}]}
  faults: {$some: rule, description: The faults to inject. The classic mutants by default.}
  calls:
    description: User-defined functions and function pointers that can fail.
    type: [object, "null"]
    additionalProperties: {$is: declared-call}
  releases: {$some: text, description: "Functions that free memory, for the bclean mutant."}
  golden-runs: {type: integer, minimum: 2, maximum: 1000, description: The number of fault-free runs of each test.}
  profiling: {$is: profiling, description: Settings for recording and classifying resource profiles.}
  limits: {$is: limits, description: Overrides the limits derived from the golden run.}
  writable: {$some: text, description: Paths outside the project that experiments may write to.}
  services: {$some: text, description: Ports of this machine and sockets that experiments may connect to.}
  network: {type: boolean, description: Allows connections to any host.}

definitions:
  size:
    anyOf: [{type: string, pattern: '^[0-9.]+ *([kKMG]i?)?B$'}, {const: 0}]
    examples: [64MB, 2GB]
  mutant: {$catalogue: mutants}
  fault-model: {$catalogue: fault-models}
  errno: {$catalogue: errors}
  call-name: {anyOf: [{$catalogue: calls}, {type: string}]}

  workload:
    type: object
    additionalProperties: false
    required: [run]
    properties:
      run: {$is: text, description: The command.}
      outputs: {$some: text, description: Output files to include in the comparison.}
      stderr: {type: boolean, description: Includes standard error in the comparison.}
      status: {type: integer, minimum: 0, maximum: 255, description: The exit status of a successful run.}
      ignore: {$some: text, description: Extended regular expressions for lines that may vary.}
      tolerance: {$some: share, description: "The numeric tolerance: an amount, a percentage or both."}
      check: {$is: text, description: A command that checks the output instead of the comparison.}
  server:
    type: object
    additionalProperties: false
    required: [server, target, load]
    properties:
      server: {$is: text, description: The command. It must stay in the foreground.}
      target: {type: string, description: Its URL on the loopback., examples: ["http://127.0.0.1:8080"]}
      load: {type: string, description: A trace or a scenario.}
      ready: {$is: ready, description: Readiness conditions in addition to an open port.}
      speed:
        description: The replay speed as a multiple of the trace's.
        anyOf: [{type: number, exclusiveMinimum: 0}, {const: max}]
      timeout: {$is: duration, description: The client's timeout for an unresponsive server.}
      ignore: {$some: text, description: Extended regular expressions for commands or pages whose replies may vary.}
  ready:
    type: object
    additionalProperties: false
    properties:
      log: {$is: text, description: Text that the server prints when ready.}
      run: {$is: text, description: A command that succeeds when it is ready.}
      within: {$is: duration, description: The readiness timeout.}
  limits:
    type: object
    additionalProperties: false
    properties:
      time: {$is: duration, description: "CPU time, and time spent waiting."}
      memory: {$is: size, description: Resident memory.}
      output: {$is: size, description: The size of the printed output.}
      disk: {$is: size, description: The size of the data written to files.}
      processes: {type: integer, minimum: 1, maximum: 10000, description: The number of processes and threads.}
  profiling:
    type: object
    additionalProperties: false
    properties:
      window: {$is: duration, description: The maximum recorded duration of a run.}
      interval: {$is: duration, description: The time between samples.}
      warmup: {type: integer, minimum: 0, maximum: 1000, description: The number of initial runs to discard.}
      max-runs: {type: integer, minimum: 1, maximum: 10000, description: The maximum number of runs of a fault on a workload.}
      false-alarms: {$is: percentage, description: The maximum probability of classifying a harmless fault as an anomaly.}
      resolution: {$is: percentage, description: The change in CPU time that a clean verdict rules out.}
  declared-call:
    type: object
    additionalProperties: false
    required: [returns]
    properties:
      returns:
        description: The result of a failure. errno is for a call that returns the error's number.
        anyOf: [{type: [integer, boolean, "null"]}, {enum: [errno, nullptr]}]
      errno: {$some: errno, description: The errors that it can report. The first is the default.}
      count: {type: integer, minimum: 1, maximum: 64, description: The position of the argument that the short model reduces.}

  rule:
    anyOf: [{$is: argument}, {$is: return}, {$is: attribute}, {$is: call}, {$is: code}, {$is: patch}, {$is: combine}]
  patch:
    type: object
    additionalProperties: false
    required: [patch]
    properties:
      patch: {type: string, description: A diff to build as a variant.}
      reverse: {type: boolean, description: Apply the diff in reverse.}
      profile: &profile {type: boolean, description: Also classify the fault by its resource profile.}
  combine:
    type: object
    additionalProperties: false
    required: [combine]
    properties:
      combine: {type: array, minItems: 2, maxItems: 8, items: {$is: rule}, description: Faults that are active in the same run.}
      profile: *profile
  code:
    type: object
    additionalProperties: false
    required: [code]
    properties:
      code: {$some: text, description: Functions to mutate.}
      model: {$some: mutant, description: Mutants and groups. classic by default.}
      noise: {type: boolean, description: Keep mutants in assertions and logging.}
      <<: &anywhere
        file: {$some: text, description: Only sites in these files.}
        in: {$some: text, description: Only sites in these functions.}
        profile: *profile
        when: {enum: [permanent, transient, intermittent], description: The kind of trigger.}
        at: {anyOf: [{$is: count}, {const: each}], description: The hit at which a transient fault starts.}
        count: {$is: count, description: The number of hits that a transient fault lasts.}
        every: {$is: count, description: Inject at every Nth hit.}
        probability: {type: number, exclusiveMinimum: 0, maximum: 1, description: The probability of injecting at each hit.}
        burst: {$is: count, description: The number of hits in each burst of an intermittent fault.}
        seed: {type: integer, description: Overrides --seed.}
        object: {type: integer, minimum: 1, maximum: 4096, description: Only on the Nth object to reach the site.}
        thread: {$is: count, description: Only in the Nth thread to reach the site.}
        caller: {$is: text, description: Only while this function is running.}
        from: {$is: duration, description: The start of the injection window as an offset from the start of the run.}
        until: {$is: duration, description: The end of the injection window as an offset from the start of the run.}
  argument:
    <<: &value-rule
      type: object
      additionalProperties: false
      if: {required: [header]}
      else: {properties: {model: {$some: fault-model}}}
    required: [argument, model]
    properties:
      argument: {$some: text, description: "function.parameter, or a function for all its parameters."}
      <<: &value
        model: {description: "Fault models, or the name of a user-defined model."}
        header: {type: string, description: The header that defines a user-defined model.}
        $catalogue: parameters
        <<: *anywhere
  return:
    <<: *value-rule
    required: [return, model]
    properties:
      return: {$some: text, description: Functions whose results are corrupted.}
      <<: *value
  attribute:
    <<: *value-rule
    required: [attribute, model]
    properties:
      attribute: {$some: text, description: "Members whose reads are corrupted, as Class::member."}
      store: {type: boolean, description: The object keeps the corrupted value.}
      <<: *value
  call:
    <<: *value-rule
    required: [call]
    properties:
      call: {$some: call-name, description: Library functions or groups of them to fail.}
      <<: *value
