duration: 60s
visits: 30
arrivals: poisson
think: {mean: 2s, deviation: 1s, max: 5s}
tolerance: {fixed: 8s}
headers: {Accept: "${user}"}
values: {word: [a, b], item: 1..9}
start: search
pages:
  search:
    request: GET /?q=${word}
    extract: {item: '(\d+)'}
    next: {item: 70%, search: 0.2, exit: 10%}
  item: {request: [POST, /cart], body: "${item}", next: search}
