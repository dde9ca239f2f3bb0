/* A function with probes, and one that never runs. */
struct Counter {
  long Step;
};

long advance(const struct Counter *Count) { return Count->Step; }

long unused(long Value) { return Value + 1; }
