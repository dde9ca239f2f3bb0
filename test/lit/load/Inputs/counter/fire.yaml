build: cc -o server server.c
workloads:
  visits:
    server: ./server PORT
    target: http://127.0.0.1:PORT
    load: visits.yaml
    ready: {log: open for business}
    timeout: 3s
faults:
  - {return: warmUp, model: add, value: 1}
  - {return: status, model: add, value: 300, from: 1ms, until: 600ms}
  - {return: price, model: add, value: 1, at: 3}
  - {return: unused, model: add, value: 1}
  - {return: title, model: "null", at: 3}
  - {return: patience, model: add, value: 1000, at: 3}
  - {return: price, model: add, value: 2, from: 1h}
