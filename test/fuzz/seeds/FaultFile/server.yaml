workloads:
  web: {server: ./s, target: "http://u:p@[::1]:80/a", speed: max, timeout: 1s, ready: {log: up, within: 1s}, load: x}
