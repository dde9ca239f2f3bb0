/* Macros that use one argument in several roles: as a value, an object, a member's name, a
   label, a size and a statement. */
#include <stdio.h>

#define MIX(w) do { w ^= state; w = (w >> 3) + w; state = w; } while (0)
#define SWAP(a, b) do { __typeof__(a) kept = a; a = b; b = kept; } while (0)
#define COPY_FIELD(name) (pair.name = name)
#define DECLARE_SUM(name, from) unsigned name = from; state = name
#define RUN_AND_KEEP(action) do { action; state += action; } while (0)
#define ADDRESS_AND_VALUE(v) report(&v, v)
#define FILL(n) do { char room[n]; state += sizeof room; switch (state) { case n: state = n; } } while (0)
#define CLAMP(v, most) if (v > most) v = most
#define PICK(c, a, b) (*((c) ? &a : &b) = (c) ? b : a)
#define STEP(p) (last = *p, *p += 1, p++)

static unsigned state = 1;
static unsigned next(void) { return state % 7 + 1; }
static void report(const unsigned *place, unsigned value) { printf("%u %u\n", *place, value); }

int main(void) {
  struct { unsigned low, high; } pair = {1, 2};
  unsigned low = 40, cells[3] = {5, 6, 7}, *at = cells, last = 0;
  int index = 1;
  MIX(low);
  MIX(cells[index + 1]);
  MIX(*at);
  MIX(pair.high);
  SWAP(low, cells[index]);
  COPY_FIELD(low);
  DECLARE_SUM(sum, low + 2);
  RUN_AND_KEEP(next());
  RUN_AND_KEEP(low++);
  RUN_AND_KEEP(low = sum * 2);
  ADDRESS_AND_VALUE(sum);
  FILL(2 + 2);
  CLAMP(low, sum + 1);
  PICK(low < sum, low, sum);
  STEP(at);
  printf("%u %u %u %u %u %u\n", state, low, pair.low, pair.high, *at, last);
  return 0;
}
