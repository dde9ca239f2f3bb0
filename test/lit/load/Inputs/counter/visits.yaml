duration: 1500ms
rate: 40
pages:
  price: {request: GET /price, next: clock}
  clock: GET /clock
