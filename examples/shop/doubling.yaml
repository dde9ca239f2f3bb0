# OnlineBench4Q's experiment, shortened: double the users, hold, and drop back.
duration: 12s
users: 50
shape:
  - {kind: pulse, start: 3s, duration: 6s, amplitude: 50}

mix: tpcw-browsing
think: {mean: 14ms, max: 140ms} # 500 times shorter than TPC-W's.
tolerance: {mean: 3s, deviation: 500ms}
values:
  item: 1..10000 # Until a page offers links.
  subject: 0..23
  customer: 1..5000
  text: 10..999
pages:
  home: GET /home?item=${item}
  newp:
    request: GET /newp?subject=${subject}
    extract: &link {item: 'prod\?item=(\d+)'}
  bess: {request: 'GET /bess?subject=${subject}', extract: *link}
  sres: {request: 'GET /sres?text=${text}', extract: *link}
  prod: {request: 'GET /prod?item=${item}', extract: *link}
  shop: POST /shop?item=${item}
  buyr:
    request: POST /buyr?customer=${customer}
    extract: {customer: 'customer=(\d+)'}
  buyc: POST /buyc?customer=${customer}
  ordd: GET /ordd?customer=${customer}
  admr: GET /admr?item=${item}
  admc: POST /admc?item=${item}&cents=1299
