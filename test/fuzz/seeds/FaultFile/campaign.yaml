build: make
cmake-args: [-DA=1]
files: src
tests: [./a, ./b]
workloads:
  small: ./a 1
  large: {run: ./a 2, outputs: [b], ignore: ['^a(b|c)+'], tolerance: [1e-9, 1%], check: ./c, status: 1, stderr: true}
limits: {time: 3s, memory: 2GB, output: 1kB, disk: 1MiB, processes: 4}
profiling: {window: 1s, interval: 2ms, warmup: 1, max-runs: 9, false-alarms: 1%, resolution: 5%}
writable: [.]
services: [5432, localhost:80]
network: true
golden-runs: 3
