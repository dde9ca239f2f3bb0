# What do visitors see when the database fails or slows down at peak load, and
# how long does the shop take to recover? The peak lasts from 3 s to 9 s.
files: [Sqlite.cpp]

workloads:
  doubling:
    server: ./shop 8080 shop.db
    target: http://127.0.0.1:8080
    load: doubling.yaml

faults:
  - return: Sqlite::query
    model: throw
    from: 5s
    until: 7s
  - return: Sqlite::query
    model: delay
    duration: 200ms
    from: 5s
    until: 7s
